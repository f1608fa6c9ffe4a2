5 |w the suffix=he capital |c before=<s> after=dog
1 |w dog suffix=og |c before=the after=waited
2 |w waited suffix=ed |c before=dog after=by
6 |w by suffix=by |c before=waited after=the
5 |w the suffix=he |c before=by after=gate
1 |w gate suffix=te |c before=the after=.
9 |w . suffix=. |c before=gate after=</s>

7 |w she suffix=he capital |c before=<s> after=painted
2 |w painted suffix=ed |c before=she after=a
5 |w a suffix=a |c before=painted after=small
3 |w small suffix=ll |c before=a after=boat
1 |w boat suffix=at |c before=small after=.
9 |w . suffix=. |c before=boat after=</s>

7 |w we suffix=we capital |c before=<s> after=watch
2 |w watch suffix=ch |c before=we after=the
5 |w the suffix=he |c before=watch after=stars
1 |w stars suffix=rs |c before=the after=at
6 |w at suffix=at |c before=stars after=night
1 |w night suffix=ht |c before=at after=.
9 |w . suffix=. |c before=night after=</s>

5 |w the suffix=he capital |c before=<s> after=watch
1 |w watch suffix=ch |c before=the after=is
2 |w is suffix=is |c before=watch after=old
3 |w old suffix=ld |c before=is after=.
9 |w . suffix=. |c before=old after=</s>

7 |w he suffix=he capital |c before=<s> after=walked
2 |w walked suffix=ed |c before=he after=slowly
4 |w slowly suffix=ly |c before=walked after=to
6 |w to suffix=to |c before=slowly after=the
5 |w the suffix=he |c before=to after=bridge
1 |w bridge suffix=ge |c before=the after=.
9 |w . suffix=. |c before=bridge after=</s>

5 |w a suffix=a capital |c before=<s> after=hungry
3 |w hungry suffix=ry |c before=a after=fox
1 |w fox suffix=ox |c before=hungry after=crossed
2 |w crossed suffix=ed |c before=fox after=the
5 |w the suffix=he |c before=crossed after=field
1 |w field suffix=ld |c before=the after=.
9 |w . suffix=. |c before=field after=</s>

7 |w they suffix=ey capital |c before=<s> after=bought
2 |w bought suffix=ht |c before=they after=apples
1 |w apples suffix=es |c before=bought after=and
8 |w and suffix=nd |c before=apples after=pears
1 |w pears suffix=rs |c before=and after=.
9 |w . suffix=. |c before=pears after=</s>

5 |w the suffix=he capital |c before=<s> after=room
1 |w room suffix=om |c before=the after=was
2 |w was suffix=as |c before=room after=warm
3 |w warm suffix=rm |c before=was after=and
8 |w and suffix=nd |c before=warm after=bright
3 |w bright suffix=ht |c before=and after=.
9 |w . suffix=. |c before=bright after=</s>

7 |w i suffix=i capital |c before=<s> after=often
4 |w often suffix=en |c before=i after=read
2 |w read suffix=ad |c before=often after=in
6 |w in suffix=in |c before=read after=the
5 |w the suffix=he |c before=in after=garden
1 |w garden suffix=en |c before=the after=.
9 |w . suffix=. |c before=garden after=</s>

1 |w tom suffix=om capital |c before=<s> after=opened
2 |w opened suffix=ed |c before=tom after=the
5 |w the suffix=he |c before=opened after=heavy
3 |w heavy suffix=vy |c before=the after=door
1 |w door suffix=or |c before=heavy after=.
9 |w . suffix=. |c before=door after=</s>

5 |w the suffix=he capital |c before=<s> after=children
1 |w children suffix=en |c before=the after=laughed
2 |w laughed suffix=ed |c before=children after=loudly
4 |w loudly suffix=ly |c before=laughed after=.
9 |w . suffix=. |c before=loudly after=</s>

7 |w you suffix=ou capital |c before=<s> after=need
2 |w need suffix=ed |c before=you after=a
5 |w a suffix=a |c before=need after=new
3 |w new suffix=ew |c before=a after=coat
1 |w coat suffix=at |c before=new after=.
9 |w . suffix=. |c before=coat after=</s>

7 |w they suffix=ey capital |c before=<s> after=book
2 |w book suffix=ok |c before=they after=a
5 |w a suffix=a |c before=book after=table
1 |w table suffix=le |c before=a after=for
6 |w for suffix=or |c before=table after=monday
1 |w monday suffix=ay capital |c before=for after=.
9 |w . suffix=. |c before=monday after=</s>

5 |w the suffix=he capital |c before=<s> after=book
1 |w book suffix=ok |c before=the after=is
2 |w is suffix=is |c before=book after=very
4 |w very suffix=ry |c before=is after=long
3 |w long suffix=ng |c before=very after=.
9 |w . suffix=. |c before=long after=</s>

7 |w she suffix=he capital |c before=<s> after=gave
2 |w gave suffix=ve |c before=she after=us
7 |w us suffix=us |c before=gave after=fresh
3 |w fresh suffix=sh |c before=us after=bread
1 |w bread suffix=ad |c before=fresh after=.
9 |w . suffix=. |c before=bread after=</s>

1 |w horses suffix=es capital |c before=<s> after=drink
2 |w drink suffix=nk |c before=horses after=from
6 |w from suffix=om |c before=drink after=the
5 |w the suffix=he |c before=from after=river
1 |w river suffix=er |c before=the after=.
9 |w . suffix=. |c before=river after=</s>

7 |w he suffix=he capital |c before=<s> after=called
2 |w called suffix=ed |c before=he after=,
9 |w , suffix=, |c before=called after=but
8 |w but suffix=ut |c before=, after=they
7 |w they suffix=ey |c before=but after=left
2 |w left suffix=ft |c before=they after=.
9 |w . suffix=. |c before=left after=</s>

5 |w the suffix=he capital |c before=<s> after=baker
1 |w baker suffix=er |c before=the after=closed
2 |w closed suffix=ed |c before=baker after=the
5 |w the suffix=he |c before=closed after=shop
1 |w shop suffix=op |c before=the after=early
4 |w early suffix=ly |c before=shop after=.
9 |w . suffix=. |c before=early after=</s>

7 |w we suffix=we capital |c before=<s> after=climbed
2 |w climbed suffix=ed |c before=we after=over
6 |w over suffix=er |c before=climbed after=the
5 |w the suffix=he |c before=over after=wall
1 |w wall suffix=ll |c before=the after=.
9 |w . suffix=. |c before=wall after=</s>

5 |w a suffix=a capital |c before=<s> after=white
3 |w white suffix=te |c before=a after=bird
1 |w bird suffix=rd |c before=white after=landed
2 |w landed suffix=ed |c before=bird after=on
6 |w on suffix=on |c before=landed after=the
5 |w the suffix=he |c before=on after=roof
1 |w roof suffix=of |c before=the after=.
9 |w . suffix=. |c before=roof after=</s>

7 |w it suffix=it capital |c before=<s> after=is
2 |w is suffix=is |c before=it after=a
5 |w a suffix=a |c before=is after=quiet
3 |w quiet suffix=et |c before=a after=street
1 |w street suffix=et |c before=quiet after=.
9 |w . suffix=. |c before=street after=</s>

1 |w maria suffix=ia capital |c before=<s> after=plays
2 |w plays suffix=ys |c before=maria after=the
5 |w the suffix=he |c before=plays after=piano
1 |w piano suffix=no |c before=the after=beautifully
4 |w beautifully suffix=ly |c before=piano after=.
9 |w . suffix=. |c before=beautifully after=</s>

5 |w the suffix=he capital |c before=<s> after=rain
1 |w rain suffix=in |c before=the after=stopped
2 |w stopped suffix=ed |c before=rain after=suddenly
4 |w suddenly suffix=ly |c before=stopped after=.
9 |w . suffix=. |c before=suddenly after=</s>

7 |w i suffix=i capital |c before=<s> after=found
2 |w found suffix=nd |c before=i after=the
5 |w the suffix=he |c before=found after=keys
1 |w keys suffix=ys |c before=the after=under
6 |w under suffix=er |c before=keys after=a
5 |w a suffix=a |c before=under after=chair
1 |w chair suffix=ir |c before=a after=.
9 |w . suffix=. |c before=chair after=</s>

7 |w they suffix=ey capital |c before=<s> after=never
4 |w never suffix=er |c before=they after=sell
2 |w sell suffix=ll |c before=never after=old
3 |w old suffix=ld |c before=sell after=books
1 |w books suffix=ks |c before=old after=.
9 |w . suffix=. |c before=books after=</s>
