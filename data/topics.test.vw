3 |w the forecast says snow and fog
4 |w the laptop lost its network connection
1 |w the team scored a goal in the final
3 |w a cold morning with clouds and showers
2 |w a recipe for soup with rice and onions
3 |w rain and thunder are expected tomorrow
2 |w add garlic and salt to the sauce
4 |w restart the server after the update
2 |w mix butter and flour then bake
1 |w fans cheered the players and their coach
4 |w the code has a memory bug
1 |w the club lost the first match of the season
