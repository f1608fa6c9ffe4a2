-1 |w it broke quickly and looks cheap
1 |w i would happily recommend it
-1 |w poor value and slow staff
1 |w easy to use and very reliable
1 |w a funny and charming comedy
-1 |w terrible service at a high price
1 |w i loved every page of this book
1 |w friendly people and a beautiful view
1 |w a clever and funny script
-1 |w annoying music and a confusing plot
-1 |w hard to use and very unreliable
-1 |w i disliked the boring characters
-1 |w the camera takes awful pictures
-1 |w i hated every page of this book
1 |w excellent service at a fair price
-1 |w rude people and an ugly view
-1 |w a disappointing mess from start to finish
1 |w the best coffee in town
1 |w superb value and helpful staff
1 |w fresh bread and delicious soup
1 |w it works perfectly and looks great
1 |w i enjoyed the charming characters
-1 |w a dull and tiresome comedy
-1 |w we wasted a whole evening
1 |w beautiful music and a clever plot
1 |w great sound and excellent battery life
1 |w we loved the comfortable beds
-1 |w a dull and confusing script
-1 |w the food was cold and the staff rude
1 |w the best holiday we ever had
-1 |w the worst holiday we ever had
-1 |w stale bread and bland soup
1 |w a wonderful film with a moving story
-1 |w poor sound and terrible battery life
-1 |w i want my money back
1 |w the food was delicious and the staff friendly
-1 |w we hated the dirty beds
1 |w fast delivery and great quality
1 |w a delightful surprise from start to finish
-1 |w a boring film with a silly story
-1 |w slow delivery and poor quality
-1 |w the room was dirty and noisy
-1 |w the acting is awful
1 |w the acting is superb
1 |w the camera takes wonderful pictures
1 |w the room was clean and comfortable
-1 |w the worst coffee in town
1 |w we enjoyed a lovely evening
