1 |w a
2 |w b
1 |w c

1 |w a
1 |w c
