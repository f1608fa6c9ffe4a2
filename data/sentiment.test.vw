-1 |w the staff were slow and rude
-1 |w an unreliable phone with a poor screen
-1 |w dirty rooms and an awful breakfast
-1 |w i hated the stale cakes
-1 |w a dull story with terrible acting
1 |w a reliable phone with a great screen
1 |w a lovely story with excellent acting
1 |w clean rooms and a wonderful breakfast
1 |w the staff were helpful and friendly
1 |w i loved the delicious cakes
