4 |w a software bug corrupted the database
2 |w mix flour sugar and eggs in a bowl
4 |w the update uses less memory
1 |w the keeper saved a penalty
1 |w the referee stopped the game
3 |w sunny skies and rising temperatures
1 |w she won the race in record time
2 |w stir the soup and add pepper
2 |w simmer the sauce in a small pan
3 |w the forecast warns of a storm tomorrow
3 |w frost and snow are expected on the hills
4 |w reset the password on your computer
4 |w the compiler found a bug in the code
3 |w the forecast promises a sunny weekend
1 |w the runner took the gold medal
4 |w the server stores files in a database
4 |w install the software update and restart
2 |w fry the onions in butter and add salt
2 |w whisk eggs with cream and sugar
2 |w boil the pasta and drain it
2 |w chop the herbs and stir into the rice
2 |w bake the cake until golden
3 |w temperatures fall below freezing tonight
3 |w tomorrow will be warm and dry
1 |w a new coach joined the club this season
1 |w the striker scored twice in the final
2 |w roast the chicken with lemon and garlic
4 |w she writes code in python
3 |w a cold wind will bring snow
2 |w heat oil in a pan and fry the fish
4 |w run the program on a faster computer
4 |w back up your files to another disk
1 |w the team won the match with a late goal
3 |w thick fog covers the coast this morning
4 |w this laptop has a fast processor
1 |w the coach praised his players after the game
4 |w the network connection to the server failed
1 |w our team lost the league title
2 |w bake the bread in a hot oven
3 |w heavy rain is expected tonight
3 |w clouds and showers will clear by noon
3 |w a storm with thunder moves north
3 |w strong wind and rain hit the coast
1 |w the tennis champion reached the final
2 |w this recipe needs garlic and olive oil
1 |w fans filled the stadium for the cup match
4 |w the program crashed with a memory error
1 |w players train hard before the season
