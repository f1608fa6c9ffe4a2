sport |n today coach
music |n photo
music |n notes choir
food |n notes recipe
food |n photo
music |n news choir
sport |n news coach
food |n notes
sport |n news
sport |n photo league
music |n today tempo
food |n news
1,7 |e link
1,9 |e link
1,10 |e link
1,11 |e advert
2,3 |e link
4,5 |e link
4,8 |e link
4,9 |e link
4,12 |e link
6,9 |e advert
6,11 |e link
7,9 |e link
7,10 |e link

sport |n today coach
food |n photo spice
music |n notes
music |n photo
sport |n news match
music |n today chord
food |n today recipe
sport |n today
food |n today recipe
food |n notes spice
music |n notes
sport |n photo
1,5 |e link
1,8 |e link
1,10 |e link
1,11 |e link
1,12 |e link
2,7 |e link
2,9 |e link
3,6 |e link
3,11 |e link
4,11 |e link
5,8 |e link
5,12 |e link
7,8 |e link
7,10 |e link
8,10 |e advert
9,10 |e link

food |n today recipe
music |n today choir
sport |n photo coach
sport |n photo
sport |n notes
food |n notes recipe
music |n notes tempo
music |n today tempo
food |n notes
sport |n notes
music |n notes tempo
food |n news
1,6 |e link
1,9 |e link
1,12 |e link
2,8 |e link
2,10 |e link
2,11 |e link
3,4 |e link
3,5 |e link
3,10 |e link
4,5 |e link
4,10 |e link
5,10 |e link
6,9 |e link
6,12 |e link
7,10 |e advert
7,11 |e link
8,10 |e advert
8,11 |e link
9,11 |e advert
9,12 |e link

music |n notes album
sport |n notes
food |n news recipe
music |n news tempo
sport |n notes
sport |n news
music |n notes
food |n notes
food |n today
food |n notes
music |n photo
sport |n photo
1,2 |e advert
1,11 |e link
2,4 |e link
2,5 |e link
2,6 |e link
2,11 |e advert
3,9 |e link
3,10 |e link
4,7 |e link
4,11 |e link
4,12 |e link
5,6 |e link
5,12 |e link
6,12 |e link
8,10 |e link

music |n today
food |n photo oven
food |n photo
sport |n news league
sport |n today league
music |n today
food |n news
music |n photo album
food |n today
sport |n news league
music |n today tempo
sport |n photo
1,10 |e advert
2,7 |e link
2,8 |e advert
2,12 |e advert
3,7 |e link
3,9 |e link
4,5 |e link
4,12 |e link
5,10 |e link
5,12 |e link
6,8 |e link
6,12 |e advert
7,9 |e link
8,11 |e link
10,12 |e link

food |n notes
sport |n notes
music |n photo tempo
sport |n today goal
music |n today
sport |n today
music |n photo tempo
food |n notes spice
food |n today
music |n notes album
food |n today
sport |n news
1,11 |e link
2,4 |e link
2,12 |e link
3,5 |e link
4,6 |e link
5,7 |e link
5,8 |e advert
5,10 |e link
6,7 |e advert
8,9 |e link

music |n news album
food |n today
sport |n news goal
sport |n notes match
food |n news recipe
music |n notes album
music |n today
sport |n notes coach
food |n photo
music |n today
sport |n notes goal
food |n photo
1,6 |e link
1,7 |e link
1,8 |e advert
1,10 |e link
2,4 |e advert
3,11 |e link
4,8 |e link
5,11 |e advert
5,12 |e link
9,12 |e link

food |n news
food |n photo
sport |n today
food |n notes
music |n today
music |n news
food |n today recipe
sport |n photo goal
sport |n news
music |n notes
music |n notes
sport |n notes
1,2 |e link
1,3 |e advert
1,4 |e link
1,7 |e link
1,12 |e advert
2,4 |e link
3,9 |e link
3,12 |e link
4,6 |e link
4,7 |e link
5,7 |e advert
5,10 |e link
5,11 |e link
6,10 |e link
6,11 |e link
8,9 |e link
9,12 |e link

food |n photo recipe
sport |n notes match
music |n photo album
music |n today
food |n notes dough
sport |n notes
food |n today oven
music |n today tempo
sport |n news
music |n today
sport |n today league
food |n photo
1,5 |e link
1,7 |e link
1,8 |e advert
1,12 |e link
2,8 |e advert
2,9 |e link
2,11 |e link
3,4 |e link
3,8 |e link
3,10 |e link
4,9 |e link
4,11 |e link
5,12 |e link
6,9 |e link
6,11 |e link
7,10 |e advert
7,12 |e link
8,10 |e link
9,12 |e link

food |n notes
sport |n today
food |n photo oven
sport |n today
music |n news
sport |n photo
music |n photo
sport |n news
music |n photo choir
food |n notes
food |n today
music |n news
1,3 |e link
1,10 |e link
1,11 |e link
2,4 |e link
2,5 |e advert
2,6 |e link
2,8 |e link
2,12 |e link
3,4 |e link
3,5 |e link
3,10 |e link
3,11 |e link
4,6 |e link
5,7 |e link
5,9 |e link
5,12 |e link
6,8 |e link
7,12 |e link
9,12 |e link
10,11 |e link

sport |n today
music |n notes tempo
sport |n today coach
music |n photo tempo
food |n news recipe
sport |n news league
music |n news choir
food |n today oven
sport |n photo
food |n today recipe
food |n notes oven
music |n photo tempo
1,6 |e link
1,9 |e link
2,4 |e link
2,7 |e link
2,12 |e link
3,6 |e link
3,9 |e link
3,12 |e link
4,9 |e link
4,10 |e advert
5,8 |e link
5,10 |e link
6,8 |e advert
6,9 |e link
6,10 |e advert
7,12 |e link
8,10 |e link
8,11 |e link
10,11 |e link

sport |n today goal
music |n notes tempo
food |n news oven
food |n news recipe
sport |n today
food |n today spice
food |n today
sport |n news
music |n news
music |n photo
music |n today
sport |n today
1,5 |e link
1,6 |e link
1,8 |e link
1,12 |e link
2,9 |e link
2,12 |e advert
3,6 |e link
3,7 |e link
5,7 |e advert
5,9 |e link
6,7 |e link
7,10 |e link
8,12 |e link
9,10 |e link
9,11 |e link
10,11 |e link

sport |n notes
sport |n photo
music |n today
music |n news
music |n today
food |n news
music |n news
sport |n notes league
food |n news recipe
sport |n news league
food |n news spice
food |n news oven
1,2 |e link
1,10 |e link
2,5 |e advert
2,10 |e link
3,4 |e link
3,7 |e link
4,5 |e link
4,7 |e link
4,9 |e advert
5,7 |e link
6,11 |e link
6,12 |e link
8,10 |e link
9,11 |e link
10,11 |e advert

food |n photo
sport |n today goal
sport |n today
music |n news
music |n today choir
music |n today
food |n notes
food |n today dough
sport |n news
music |n notes choir
sport |n notes league
food |n notes
1,7 |e link
1,8 |e link
1,9 |e advert
1,10 |e link
2,3 |e link
2,9 |e link
2,11 |e link
3,6 |e link
4,5 |e link
4,6 |e link
4,10 |e link
6,9 |e advert
7,8 |e link
8,10 |e advert
9,10 |e link
9,11 |e link

music |n today
sport |n notes coach
food |n photo oven
food |n notes
music |n notes tempo
food |n news spice
music |n today choir
sport |n notes league
food |n news
music |n today tempo
sport |n photo league
sport |n notes
1,10 |e link
2,10 |e link
3,6 |e link
3,11 |e advert
4,6 |e link
4,9 |e link
5,7 |e link
5,10 |e link
6,9 |e link
7,10 |e link
8,11 |e link
8,12 |e link

food |n today spice
sport |n notes
music |n news
music |n photo
sport |n notes league
food |n news spice
food |n notes
sport |n notes match
sport |n photo match
music |n today
music |n photo
food |n notes dough
1,7 |e link
2,5 |e link
2,8 |e link
3,10 |e link
4,6 |e advert
4,10 |e link
4,11 |e link
5,7 |e advert
5,9 |e link
6,7 |e link
6,12 |e link
7,12 |e link
8,12 |e advert

music |n news album
music |n today tempo
food |n notes
music |n news
sport |n today
sport |n news
food |n photo recipe
sport |n today league
sport |n news
food |n photo spice
music |n notes
food |n photo
1,2 |e link
1,6 |e advert
1,11 |e link
2,9 |e link
2,11 |e link
3,7 |e link
3,10 |e link
3,11 |e advert
3,12 |e link
4,7 |e advert
5,6 |e link
5,9 |e link
6,7 |e link
6,8 |e link
7,12 |e link
8,9 |e link
8,11 |e advert
9,12 |e advert

food |n today oven
sport |n today goal
music |n news album
food |n photo recipe
sport |n notes
music |n notes album
food |n photo
sport |n news
music |n news album
music |n today
food |n photo spice
sport |n notes match
1,6 |e advert
1,7 |e link
1,11 |e link
2,5 |e link
2,8 |e link
2,12 |e link
3,4 |e link
3,10 |e link
3,11 |e link
4,7 |e link
4,11 |e link
5,8 |e link
5,12 |e link
6,8 |e advert
6,9 |e link
6,10 |e link
7,12 |e advert

sport |n today coach
music |n today
food |n notes recipe
food |n news recipe
sport |n notes
music |n news
music |n notes
music |n news album
sport |n photo goal
sport |n notes
food |n today
food |n notes
1,5 |e link
1,10 |e link
2,6 |e link
2,7 |e link
2,8 |e link
2,11 |e advert
3,10 |e link
3,12 |e link
4,11 |e link
4,12 |e link
6,7 |e link
6,8 |e link
7,8 |e link
7,10 |e advert
9,10 |e link

food |n notes
food |n news
music |n notes album
music |n notes
sport |n news
food |n news recipe
music |n today
sport |n photo league
sport |n photo goal
food |n news
sport |n today goal
music |n today chord
1,2 |e link
1,6 |e link
1,10 |e link
2,6 |e link
2,10 |e link
3,7 |e link
4,9 |e link
4,10 |e advert
5,8 |e link
5,9 |e link
5,11 |e link
8,9 |e link
8,11 |e link
