music |n news
music |n news tempo
food |n today dough
food |n news
food |n news
sport |n news
music |n photo chord
sport |n today
food |n news
music |n notes
sport |n news coach
sport |n notes goal
1,10 |e link
2,7 |e link
2,10 |e link
3,4 |e link
3,5 |e link
3,8 |e link
3,9 |e link
3,11 |e advert
4,6 |e advert
4,9 |e link
5,6 |e advert
6,8 |e link
6,9 |e advert
6,11 |e link
8,11 |e link
8,12 |e link
9,12 |e advert
10,11 |e advert
10,12 |e advert
11,12 |e link

sport |n photo
music |n photo
sport |n photo coach
food |n photo
sport |n photo match
food |n news spice
sport |n today goal
music |n today chord
music |n news
food |n news
music |n photo
food |n today dough
1,3 |e link
1,5 |e link
1,7 |e link
2,9 |e link
2,11 |e link
2,12 |e advert
4,9 |e advert
4,10 |e link
4,12 |e link
5,8 |e advert
5,12 |e advert
6,10 |e link
6,11 |e advert
6,12 |e link
7,9 |e advert
8,9 |e link
8,10 |e advert
8,11 |e link
9,11 |e link
10,12 |e link

sport |n today match
sport |n notes
food |n notes
music |n photo
food |n today dough
music |n photo chord
food |n notes
food |n notes oven
sport |n notes
music |n news
sport |n news
music |n news
1,2 |e link
1,9 |e link
1,11 |e link
2,8 |e advert
2,9 |e link
2,11 |e link
3,12 |e link
4,6 |e link
4,10 |e link
4,11 |e advert
4,12 |e link
5,7 |e link
5,8 |e link
6,10 |e link
9,11 |e link
9,12 |e link
10,12 |e link
11,12 |e advert

music |n notes
music |n today tempo
food |n today oven
music |n notes
food |n news spice
sport |n today coach
music |n notes chord
sport |n notes
sport |n news league
food |n notes
food |n news
sport |n photo goal
1,2 |e link
1,4 |e link
1,7 |e link
2,4 |e link
3,5 |e link
3,6 |e link
3,10 |e link
5,8 |e advert
5,11 |e link
6,8 |e link
6,9 |e link
6,10 |e link
6,12 |e link
7,9 |e link
8,12 |e link
9,11 |e link
10,11 |e link

sport |n today
music |n notes choir
sport |n news coach
sport |n photo
food |n notes recipe
food |n photo spice
food |n notes
music |n photo album
music |n today tempo
sport |n notes
food |n photo recipe
music |n today
1,4 |e link
2,8 |e link
2,9 |e link
2,12 |e link
3,10 |e link
5,6 |e link
6,7 |e link
8,12 |e link
9,12 |e link
11,12 |e advert

food |n news oven
sport |n photo goal
food |n notes recipe
music |n news chord
sport |n today match
music |n news
music |n today chord
food |n today recipe
sport |n today goal
music |n today choir
food |n news
sport |n photo
1,3 |e link
1,8 |e link
2,5 |e link
2,9 |e link
3,8 |e link
4,6 |e link
5,8 |e advert
5,12 |e link
6,7 |e link
8,11 |e link
10,12 |e advert
