2,1 |w dogs |p noun
0,2 |w bark |p verb

2,3 |w the |p det
3,1 |w cat |p noun
0,2 |w naps |p verb
