shared |u ann
1:0 |i tea
2:1 |i ale

shared |u bob
1:1 |i tea
2:0 |i ale
3:2 |i rum
