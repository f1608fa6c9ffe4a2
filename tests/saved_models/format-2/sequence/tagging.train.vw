5 |w the suffix=he capital |c before=<s> after=dog
1 |w dog suffix=og |c before=the after=barked
2 |w barked suffix=ed |c before=dog after=at
6 |w at suffix=at |c before=barked after=the
5 |w the suffix=he |c before=at after=moon
1 |w moon suffix=on |c before=the after=.
9 |w . suffix=. |c before=moon after=</s>

7 |w she suffix=he capital |c before=<s> after=opened
2 |w opened suffix=ed |c before=she after=the
5 |w the suffix=he |c before=opened after=window
1 |w window suffix=ow |c before=the after=slowly
4 |w slowly suffix=ly |c before=window after=.
9 |w . suffix=. |c before=slowly after=</s>

5 |w a suffix=a capital |c before=<s> after=cold
3 |w cold suffix=ld |c before=a after=wind
1 |w wind suffix=nd |c before=cold after=blew
2 |w blew suffix=ew |c before=wind after=from
6 |w from suffix=om |c before=blew after=the
5 |w the suffix=he |c before=from after=north
1 |w north suffix=th |c before=the after=.
9 |w . suffix=. |c before=north after=</s>

7 |w we suffix=we capital |c before=<s> after=walked
2 |w walked suffix=ed |c before=we after=to
6 |w to suffix=to |c before=walked after=the
5 |w the suffix=he |c before=to after=station
1 |w station suffix=on |c before=the after=.
9 |w . suffix=. |c before=station after=</s>

5 |w the suffix=he capital |c before=<s> after=children
1 |w children suffix=en |c before=the after=played
2 |w played suffix=ed |c before=children after=in
6 |w in suffix=in |c before=played after=the
5 |w the suffix=he |c before=in after=garden
1 |w garden suffix=en |c before=the after=.
9 |w . suffix=. |c before=garden after=</s>

7 |w he suffix=he capital |c before=<s> after=bought
2 |w bought suffix=ht |c before=he after=bread
1 |w bread suffix=ad |c before=bought after=and
8 |w and suffix=nd |c before=bread after=cheese
1 |w cheese suffix=se |c before=and after=.
9 |w . suffix=. |c before=cheese after=</s>

7 |w they suffix=ey capital |c before=<s> after=watch
2 |w watch suffix=ch |c before=they after=the
5 |w the suffix=he |c before=watch after=birds
1 |w birds suffix=ds |c before=the after=from
6 |w from suffix=om |c before=birds after=a
5 |w a suffix=a |c before=from after=boat
1 |w boat suffix=at |c before=a after=.
9 |w . suffix=. |c before=boat after=</s>

5 |w the suffix=he capital |c before=<s> after=old
3 |w old suffix=ld |c before=the after=watch
1 |w watch suffix=ch |c before=old after=stopped
2 |w stopped suffix=ed |c before=watch after=.
9 |w . suffix=. |c before=stopped after=</s>

7 |w i suffix=i capital |c before=<s> after=read
2 |w read suffix=ad |c before=i after=a
5 |w a suffix=a |c before=read after=long
3 |w long suffix=ng |c before=a after=book
1 |w book suffix=ok |c before=long after=.
9 |w . suffix=. |c before=book after=</s>

7 |w we suffix=we capital |c before=<s> after=book
2 |w book suffix=ok |c before=we after=a
5 |w a suffix=a |c before=book after=room
1 |w room suffix=om |c before=a after=in
6 |w in suffix=in |c before=room after=the
5 |w the suffix=he |c before=in after=city
1 |w city suffix=ty |c before=the after=.
9 |w . suffix=. |c before=city after=</s>

5 |w the suffix=he capital |c before=<s> after=train
1 |w train suffix=in |c before=the after=arrived
2 |w arrived suffix=ed |c before=train after=late
4 |w late suffix=te |c before=arrived after=.
9 |w . suffix=. |c before=late after=</s>

7 |w they suffix=ey capital |c before=<s> after=train
2 |w train suffix=in |c before=they after=young
3 |w young suffix=ng |c before=train after=horses
1 |w horses suffix=es |c before=young after=.
9 |w . suffix=. |c before=horses after=</s>

1 |w anna suffix=na capital |c before=<s> after=painted
2 |w painted suffix=ed |c before=anna after=the
5 |w the suffix=he |c before=painted after=small
3 |w small suffix=ll |c before=the after=kitchen
1 |w kitchen suffix=en |c before=small after=.
9 |w . suffix=. |c before=kitchen after=</s>

5 |w the suffix=he capital |c before=<s> after=soup
1 |w soup suffix=up |c before=the after=is
2 |w is suffix=is |c before=soup after=hot
3 |w hot suffix=ot |c before=is after=.
9 |w . suffix=. |c before=hot after=</s>

7 |w it suffix=it capital |c before=<s> after=rained
2 |w rained suffix=ed |c before=it after=heavily
4 |w heavily suffix=ly |c before=rained after=on
6 |w on suffix=on |c before=heavily after=monday
1 |w monday suffix=ay capital |c before=on after=.
9 |w . suffix=. |c before=monday after=</s>

5 |w the suffix=he capital |c before=<s> after=farmer
1 |w farmer suffix=er |c before=the after=fed
2 |w fed suffix=ed |c before=farmer after=the
5 |w the suffix=he |c before=fed after=hungry
3 |w hungry suffix=ry |c before=the after=goats
1 |w goats suffix=ts |c before=hungry after=.
9 |w . suffix=. |c before=goats after=</s>

7 |w she suffix=he capital |c before=<s> after=sings
2 |w sings suffix=gs |c before=she after=and
8 |w and suffix=nd |c before=sings after=he
7 |w he suffix=he |c before=and after=dances
2 |w dances suffix=es |c before=he after=.
9 |w . suffix=. |c before=dances after=</s>

5 |w a suffix=a capital |c before=<s> after=bright
3 |w bright suffix=ht |c before=a after=light
1 |w light suffix=ht |c before=bright after=filled
2 |w filled suffix=ed |c before=light after=the
5 |w the suffix=he |c before=filled after=room
1 |w room suffix=om |c before=the after=.
9 |w . suffix=. |c before=room after=</s>

7 |w they suffix=ey capital |c before=<s> after=light
2 |w light suffix=ht |c before=they after=a
5 |w a suffix=a |c before=light after=fire
1 |w fire suffix=re |c before=a after=at
6 |w at suffix=at |c before=fire after=night
1 |w night suffix=ht |c before=at after=.
9 |w . suffix=. |c before=night after=</s>

5 |w the suffix=he capital |c before=<s> after=bag
1 |w bag suffix=ag |c before=the after=is
2 |w is suffix=is |c before=bag after=light
3 |w light suffix=ht |c before=is after=.
9 |w . suffix=. |c before=light after=</s>

7 |w you suffix=ou capital |c before=<s> after=speak
2 |w speak suffix=ak |c before=you after=very
4 |w very suffix=ry |c before=speak after=quickly
4 |w quickly suffix=ly |c before=very after=.
9 |w . suffix=. |c before=quickly after=</s>

5 |w the suffix=he capital |c before=<s> after=river
1 |w river suffix=er |c before=the after=flows
2 |w flows suffix=ws |c before=river after=under
6 |w under suffix=er |c before=flows after=the
5 |w the suffix=he |c before=under after=bridge
1 |w bridge suffix=ge |c before=the after=.
9 |w . suffix=. |c before=bridge after=</s>

7 |w he suffix=he capital |c before=<s> after=found
2 |w found suffix=nd |c before=he after=a
5 |w a suffix=a |c before=found after=coin
1 |w coin suffix=in |c before=a after=in
6 |w in suffix=in |c before=coin after=the
5 |w the suffix=he |c before=in after=sand
1 |w sand suffix=nd |c before=the after=.
9 |w . suffix=. |c before=sand after=</s>

1 |w cats suffix=ts capital |c before=<s> after=sleep
2 |w sleep suffix=ep |c before=cats after=on
6 |w on suffix=on |c before=sleep after=warm
3 |w warm suffix=rm |c before=on after=stones
1 |w stones suffix=es |c before=warm after=.
9 |w . suffix=. |c before=stones after=</s>

5 |w the suffix=he capital |c before=<s> after=teacher
1 |w teacher suffix=er |c before=the after=smiled
2 |w smiled suffix=ed |c before=teacher after=kindly
4 |w kindly suffix=ly |c before=smiled after=.
9 |w . suffix=. |c before=kindly after=</s>

7 |w we suffix=we capital |c before=<s> after=cooked
2 |w cooked suffix=ed |c before=we after=rice
1 |w rice suffix=ce |c before=cooked after=with
6 |w with suffix=th |c before=rice after=beans
1 |w beans suffix=ns |c before=with after=.
9 |w . suffix=. |c before=beans after=</s>

5 |w the suffix=he capital |c before=<s> after=road
1 |w road suffix=ad |c before=the after=was
2 |w was suffix=as |c before=road after=long
3 |w long suffix=ng |c before=was after=and
8 |w and suffix=nd |c before=long after=narrow
3 |w narrow suffix=ow |c before=and after=.
9 |w . suffix=. |c before=narrow after=</s>

7 |w i suffix=i capital |c before=<s> after=wrote
2 |w wrote suffix=te |c before=i after=a
5 |w a suffix=a |c before=wrote after=letter
1 |w letter suffix=er |c before=a after=to
6 |w to suffix=to |c before=letter after=tom
1 |w tom suffix=om capital |c before=to after=.
9 |w . suffix=. |c before=tom after=</s>

5 |w every suffix=ry capital |c before=<s> after=student
1 |w student suffix=nt |c before=every after=needs
2 |w needs suffix=ds |c before=student after=a
5 |w a suffix=a |c before=needs after=pencil
1 |w pencil suffix=il |c before=a after=.
9 |w . suffix=. |c before=pencil after=</s>

5 |w the suffix=he capital |c before=<s> after=baby
1 |w baby suffix=by |c before=the after=slept
2 |w slept suffix=pt |c before=baby after=quietly
4 |w quietly suffix=ly |c before=slept after=.
9 |w . suffix=. |c before=quietly after=</s>

7 |w they suffix=ey capital |c before=<s> after=climbed
2 |w climbed suffix=ed |c before=they after=a
5 |w a suffix=a |c before=climbed after=steep
3 |w steep suffix=ep |c before=a after=hill
1 |w hill suffix=ll |c before=steep after=.
9 |w . suffix=. |c before=hill after=</s>

7 |w she suffix=he capital |c before=<s> after=often
4 |w often suffix=en |c before=she after=visits
2 |w visits suffix=ts |c before=often after=the
5 |w the suffix=he |c before=visits after=museum
1 |w museum suffix=um |c before=the after=.
9 |w . suffix=. |c before=museum after=</s>

5 |w the suffix=he capital |c before=<s> after=plants
1 |w plants suffix=ts |c before=the after=need
2 |w need suffix=ed |c before=plants after=water
1 |w water suffix=er |c before=need after=.
9 |w . suffix=. |c before=water after=</s>

7 |w we suffix=we capital |c before=<s> after=water
2 |w water suffix=er |c before=we after=the
5 |w the suffix=he |c before=water after=plants
1 |w plants suffix=ts |c before=the after=daily
4 |w daily suffix=ly |c before=plants after=.
9 |w . suffix=. |c before=daily after=</s>

5 |w a suffix=a capital |c before=<s> after=tall
3 |w tall suffix=ll |c before=a after=man
1 |w man suffix=an |c before=tall after=waited
2 |w waited suffix=ed |c before=man after=by
6 |w by suffix=by |c before=waited after=the
5 |w the suffix=he |c before=by after=door
1 |w door suffix=or |c before=the after=.
9 |w . suffix=. |c before=door after=</s>

7 |w he suffix=he capital |c before=<s> after=knocked
2 |w knocked suffix=ed |c before=he after=,
9 |w , suffix=, |c before=knocked after=but
8 |w but suffix=ut |c before=, after=she
7 |w she suffix=he |c before=but after=slept
2 |w slept suffix=pt |c before=she after=.
9 |w . suffix=. |c before=slept after=</s>

5 |w the suffix=he capital |c before=<s> after=market
1 |w market suffix=et |c before=the after=opens
2 |w opens suffix=ns |c before=market after=early
4 |w early suffix=ly |c before=opens after=.
9 |w . suffix=. |c before=early after=</s>

1 |w snow suffix=ow capital |c before=<s> after=covered
2 |w covered suffix=ed |c before=snow after=the
5 |w the suffix=he |c before=covered after=quiet
3 |w quiet suffix=et |c before=the after=village
1 |w village suffix=ge |c before=quiet after=.
9 |w . suffix=. |c before=village after=</s>

7 |w i suffix=i capital |c before=<s> after=like
2 |w like suffix=ke |c before=i after=green
3 |w green suffix=en |c before=like after=apples
1 |w apples suffix=es |c before=green after=.
9 |w . suffix=. |c before=apples after=</s>

5 |w the suffix=he capital |c before=<s> after=pilot
1 |w pilot suffix=ot |c before=the after=landed
2 |w landed suffix=ed |c before=pilot after=the
5 |w the suffix=he |c before=landed after=plane
1 |w plane suffix=ne |c before=the after=safely
4 |w safely suffix=ly |c before=plane after=.
9 |w . suffix=. |c before=safely after=</s>

1 |w maria suffix=ia capital |c before=<s> after=gave
2 |w gave suffix=ve |c before=maria after=him
7 |w him suffix=im |c before=gave after=a
5 |w a suffix=a |c before=him after=red
3 |w red suffix=ed |c before=a after=scarf
1 |w scarf suffix=rf |c before=red after=.
9 |w . suffix=. |c before=scarf after=</s>

5 |w the suffix=he capital |c before=<s> after=shop
1 |w shop suffix=op |c before=the after=sells
2 |w sells suffix=ls |c before=shop after=fresh
3 |w fresh suffix=sh |c before=sells after=fish
1 |w fish suffix=sh |c before=fresh after=.
9 |w . suffix=. |c before=fish after=</s>

7 |w they suffix=ey capital |c before=<s> after=fish
2 |w fish suffix=sh |c before=they after=in
6 |w in suffix=in |c before=fish after=the
5 |w the suffix=he |c before=in after=lake
1 |w lake suffix=ke |c before=the after=.
9 |w . suffix=. |c before=lake after=</s>

7 |w we suffix=we capital |c before=<s> after=saw
2 |w saw suffix=aw |c before=we after=them
7 |w them suffix=em |c before=saw after=at
6 |w at suffix=at |c before=them after=the
5 |w the suffix=he |c before=at after=harbour
1 |w harbour suffix=ur |c before=the after=.
9 |w . suffix=. |c before=harbour after=</s>

5 |w the suffix=he capital |c before=<s> after=music
1 |w music suffix=ic |c before=the after=was
2 |w was suffix=as |c before=music after=too
4 |w too suffix=oo |c before=was after=loud
3 |w loud suffix=ud |c before=too after=.
9 |w . suffix=. |c before=loud after=</s>

7 |w she suffix=he capital |c before=<s> after=carried
2 |w carried suffix=ed |c before=she after=a
5 |w a suffix=a |c before=carried after=heavy
3 |w heavy suffix=vy |c before=a after=box
1 |w box suffix=ox |c before=heavy after=.
9 |w . suffix=. |c before=box after=</s>

1 |w bees suffix=es capital |c before=<s> after=fly
2 |w fly suffix=ly |c before=bees after=over
6 |w over suffix=er |c before=fly after=the
5 |w the suffix=he |c before=over after=field
1 |w field suffix=ld |c before=the after=.
9 |w . suffix=. |c before=field after=</s>

5 |w a suffix=a capital |c before=<s> after=fly
1 |w fly suffix=ly |c before=a after=landed
2 |w landed suffix=ed |c before=fly after=on
6 |w on suffix=on |c before=landed after=the
5 |w the suffix=he |c before=on after=table
1 |w table suffix=le |c before=the after=.
9 |w . suffix=. |c before=table after=</s>

7 |w he suffix=he capital |c before=<s> after=never
4 |w never suffix=er |c before=he after=drinks
2 |w drinks suffix=ks |c before=never after=coffee
1 |w coffee suffix=ee |c before=drinks after=.
9 |w . suffix=. |c before=coffee after=</s>

5 |w the suffix=he capital |c before=<s> after=doctor
1 |w doctor suffix=or |c before=the after=listened
2 |w listened suffix=ed |c before=doctor after=carefully
4 |w carefully suffix=ly |c before=listened after=.
9 |w . suffix=. |c before=carefully after=</s>

7 |w you suffix=ou capital |c before=<s> after=forgot
2 |w forgot suffix=ot |c before=you after=the
5 |w the suffix=he |c before=forgot after=keys
1 |w keys suffix=ys |c before=the after=!
9 |w ! suffix=! |c before=keys after=</s>

5 |w the suffix=he capital |c before=<s> after=sun
1 |w sun suffix=un |c before=the after=rose
2 |w rose suffix=se |c before=sun after=behind
6 |w behind suffix=nd |c before=rose after=the
5 |w the suffix=he |c before=behind after=mountains
1 |w mountains suffix=ns |c before=the after=.
9 |w . suffix=. |c before=mountains after=</s>

7 |w she suffix=he capital |c before=<s> after=picked
2 |w picked suffix=ed |c before=she after=a
5 |w a suffix=a |c before=picked after=white
3 |w white suffix=te |c before=a after=rose
1 |w rose suffix=se |c before=white after=.
9 |w . suffix=. |c before=rose after=</s>

7 |w we suffix=we capital |c before=<s> after=need
2 |w need suffix=ed |c before=we after=milk
1 |w milk suffix=lk |c before=need after=or
8 |w or suffix=or |c before=milk after=cream
1 |w cream suffix=am |c before=or after=.
9 |w . suffix=. |c before=cream after=</s>

5 |w the suffix=he capital |c before=<s> after=library
1 |w library suffix=ry |c before=the after=closes
2 |w closes suffix=es |c before=library after=at
6 |w at suffix=at |c before=closes after=noon
1 |w noon suffix=on |c before=at after=.
9 |w . suffix=. |c before=noon after=</s>

1 |w tom suffix=om capital |c before=<s> after=fixed
2 |w fixed suffix=ed |c before=tom after=the
5 |w the suffix=he |c before=fixed after=broken
3 |w broken suffix=en |c before=the after=chair
1 |w chair suffix=ir |c before=broken after=.
9 |w . suffix=. |c before=chair after=</s>

7 |w it suffix=it capital |c before=<s> after=is
2 |w is suffix=is |c before=it after=a
5 |w a suffix=a |c before=is after=beautiful
3 |w beautiful suffix=ul |c before=a after=morning
1 |w morning suffix=ng |c before=beautiful after=.
9 |w . suffix=. |c before=morning after=</s>

5 |w the suffix=he capital |c before=<s> after=boys
1 |w boys suffix=ys |c before=the after=ran
2 |w ran suffix=an |c before=boys after=across
6 |w across suffix=ss |c before=ran after=the
5 |w the suffix=he |c before=across after=street
1 |w street suffix=et |c before=the after=.
9 |w . suffix=. |c before=street after=</s>

7 |w i suffix=i capital |c before=<s> after=called
2 |w called suffix=ed |c before=i after=her
7 |w her suffix=er |c before=called after=after
6 |w after suffix=er |c before=her after=lunch
1 |w lunch suffix=ch |c before=after after=.
9 |w . suffix=. |c before=lunch after=</s>

5 |w some suffix=me capital |c before=<s> after=birds
1 |w birds suffix=ds |c before=some after=build
2 |w build suffix=ld |c before=birds after=huge
3 |w huge suffix=ge |c before=build after=nests
1 |w nests suffix=ts |c before=huge after=.
9 |w . suffix=. |c before=nests after=</s>

5 |w the suffix=he capital |c before=<s> after=cook
1 |w cook suffix=ok |c before=the after=tasted
2 |w tasted suffix=ed |c before=cook after=the
5 |w the suffix=he |c before=tasted after=sauce
1 |w sauce suffix=ce |c before=the after=.
9 |w . suffix=. |c before=sauce after=</s>

7 |w they suffix=ey capital |c before=<s> after=cook
2 |w cook suffix=ok |c before=they after=dinner
1 |w dinner suffix=er |c before=cook after=for
6 |w for suffix=or |c before=dinner after=us
7 |w us suffix=us |c before=for after=.
9 |w . suffix=. |c before=us after=</s>

7 |w he suffix=he capital |c before=<s> after=answered
2 |w answered suffix=ed |c before=he after=the
5 |w the suffix=he |c before=answered after=question
1 |w question suffix=on |c before=the after=politely
4 |w politely suffix=ly |c before=question after=.
9 |w . suffix=. |c before=politely after=</s>

5 |w the suffix=he capital |c before=<s> after=night
1 |w night suffix=ht |c before=the after=was
2 |w was suffix=as |c before=night after=dark
3 |w dark suffix=rk |c before=was after=and
8 |w and suffix=nd |c before=dark after=cold
3 |w cold suffix=ld |c before=and after=.
9 |w . suffix=. |c before=cold after=</s>

7 |w she suffix=he capital |c before=<s> after=always
4 |w always suffix=ys |c before=she after=walks
2 |w walks suffix=ks |c before=always after=to
6 |w to suffix=to |c before=walks after=work
1 |w work suffix=rk |c before=to after=.
9 |w . suffix=. |c before=work after=</s>

7 |w we suffix=we capital |c before=<s> after=work
2 |w work suffix=rk |c before=we after=in
6 |w in suffix=in |c before=work after=a
5 |w a suffix=a |c before=in after=small
3 |w small suffix=ll |c before=a after=office
1 |w office suffix=ce |c before=small after=.
9 |w . suffix=. |c before=office after=</s>

5 |w the suffix=he capital |c before=<s> after=walk
1 |w walk suffix=lk |c before=the after=was
2 |w was suffix=as |c before=walk after=pleasant
3 |w pleasant suffix=nt |c before=was after=.
9 |w . suffix=. |c before=pleasant after=</s>

5 |w an suffix=an capital |c before=<s> after=owl
1 |w owl suffix=wl |c before=an after=watched
2 |w watched suffix=ed |c before=owl after=the
5 |w the suffix=he |c before=watched after=mouse
1 |w mouse suffix=se |c before=the after=.
9 |w . suffix=. |c before=mouse after=</s>

1 |w leaves suffix=es capital |c before=<s> after=fall
2 |w fall suffix=ll |c before=leaves after=in
6 |w in suffix=in |c before=fall after=autumn
1 |w autumn suffix=mn |c before=in after=.
9 |w . suffix=. |c before=autumn after=</s>

5 |w the suffix=he capital |c before=<s> after=engine
1 |w engine suffix=ne |c before=the after=started
2 |w started suffix=ed |c before=engine after=suddenly
4 |w suddenly suffix=ly |c before=started after=.
9 |w . suffix=. |c before=suddenly after=</s>

7 |w i suffix=i capital |c before=<s> after=lost
2 |w lost suffix=st |c before=i after=a
5 |w a suffix=a |c before=lost after=glove
1 |w glove suffix=ve |c before=a after=near
6 |w near suffix=ar |c before=glove after=the
5 |w the suffix=he |c before=near after=school
1 |w school suffix=ol |c before=the after=.
9 |w . suffix=. |c before=school after=</s>

7 |w they suffix=ey capital |c before=<s> after=sold
2 |w sold suffix=ld |c before=they after=the
5 |w the suffix=he |c before=sold after=old
3 |w old suffix=ld |c before=the after=house
1 |w house suffix=se |c before=old after=.
9 |w . suffix=. |c before=house after=</s>

5 |w the suffix=he capital |c before=<s> after=tea
1 |w tea suffix=ea |c before=the after=is
2 |w is suffix=is |c before=tea after=sweet
3 |w sweet suffix=et |c before=is after=but
8 |w but suffix=ut |c before=sweet after=weak
3 |w weak suffix=ak |c before=but after=.
9 |w . suffix=. |c before=weak after=</s>

1 |w anna suffix=na capital |c before=<s> after=and
8 |w and suffix=nd |c before=anna after=maria
1 |w maria suffix=ia capital |c before=and after=play
2 |w play suffix=ay |c before=maria after=chess
1 |w chess suffix=ss |c before=play after=.
9 |w . suffix=. |c before=chess after=</s>

5 |w the suffix=he capital |c before=<s> after=play
1 |w play suffix=ay |c before=the after=ended
2 |w ended suffix=ed |c before=play after=happily
4 |w happily suffix=ly |c before=ended after=.
9 |w . suffix=. |c before=happily after=</s>

7 |w he suffix=he capital |c before=<s> after=washed
2 |w washed suffix=ed |c before=he after=the
5 |w the suffix=he |c before=washed after=dirty
3 |w dirty suffix=ty |c before=the after=plates
1 |w plates suffix=es |c before=dirty after=.
9 |w . suffix=. |c before=plates after=</s>

5 |w a suffix=a capital |c before=<s> after=ship
1 |w ship suffix=ip |c before=a after=sailed
2 |w sailed suffix=ed |c before=ship after=into
6 |w into suffix=to |c before=sailed after=the
5 |w the suffix=he |c before=into after=bay
1 |w bay suffix=ay |c before=the after=.
9 |w . suffix=. |c before=bay after=</s>

7 |w you suffix=ou capital |c before=<s> after=look
2 |w look suffix=ok |c before=you after=tired
3 |w tired suffix=ed |c before=look after=.
9 |w . suffix=. |c before=tired after=</s>

5 |w the suffix=he capital |c before=<s> after=clock
1 |w clock suffix=ck |c before=the after=on
6 |w on suffix=on |c before=clock after=the
5 |w the suffix=he |c before=on after=wall
1 |w wall suffix=ll |c before=the after=ticks
2 |w ticks suffix=ks |c before=wall after=loudly
4 |w loudly suffix=ly |c before=ticks after=.
9 |w . suffix=. |c before=loudly after=</s>

7 |w she suffix=he capital |c before=<s> after=teaches
2 |w teaches suffix=es |c before=she after=history
1 |w history suffix=ry |c before=teaches after=at
6 |w at suffix=at |c before=history after=a
5 |w a suffix=a |c before=at after=college
1 |w college suffix=ge |c before=a after=.
9 |w . suffix=. |c before=college after=</s>

7 |w we suffix=we capital |c before=<s> after=stayed
2 |w stayed suffix=ed |c before=we after=inside
4 |w inside suffix=de |c before=stayed after=and
8 |w and suffix=nd |c before=inside after=played
2 |w played suffix=ed |c before=and after=cards
1 |w cards suffix=ds |c before=played after=.
9 |w . suffix=. |c before=cards after=</s>

5 |w the suffix=he capital |c before=<s> after=wind
1 |w wind suffix=nd |c before=the after=shook
2 |w shook suffix=ok |c before=wind after=the
5 |w the suffix=he |c before=shook after=trees
1 |w trees suffix=es |c before=the after=.
9 |w . suffix=. |c before=trees after=</s>

5 |w this suffix=is capital |c before=<s> after=bread
1 |w bread suffix=ad |c before=this after=smells
2 |w smells suffix=ls |c before=bread after=wonderful
3 |w wonderful suffix=ul |c before=smells after=.
9 |w . suffix=. |c before=wonderful after=</s>

7 |w he suffix=he capital |c before=<s> after=rides
2 |w rides suffix=es |c before=he after=a
5 |w a suffix=a |c before=rides after=blue
3 |w blue suffix=ue |c before=a after=bicycle
1 |w bicycle suffix=le |c before=blue after=.
9 |w . suffix=. |c before=bicycle after=</s>

7 |w they suffix=ey capital |c before=<s> after=arrived
2 |w arrived suffix=ed |c before=they after=before
6 |w before suffix=re |c before=arrived after=the
5 |w the suffix=he |c before=before after=storm
1 |w storm suffix=rm |c before=the after=.
9 |w . suffix=. |c before=storm after=</s>

5 |w the suffix=he capital |c before=<s> after=guests
1 |w guests suffix=ts |c before=the after=left
2 |w left suffix=ft |c before=guests after=early
4 |w early suffix=ly |c before=left after=.
9 |w . suffix=. |c before=early after=</s>

7 |w i suffix=i capital |c before=<s> after=rarely
4 |w rarely suffix=ly |c before=i after=eat
2 |w eat suffix=at |c before=rarely after=meat
1 |w meat suffix=at |c before=eat after=.
9 |w . suffix=. |c before=meat after=</s>

5 |w a suffix=a capital |c before=<s> after=young
3 |w young suffix=ng |c before=a after=girl
1 |w girl suffix=rl |c before=young after=fed
2 |w fed suffix=ed |c before=girl after=the
5 |w the suffix=he |c before=fed after=ducks
1 |w ducks suffix=ks |c before=the after=.
9 |w . suffix=. |c before=ducks after=</s>

5 |w the suffix=he capital |c before=<s> after=stars
1 |w stars suffix=rs |c before=the after=shine
2 |w shine suffix=ne |c before=stars after=brightly
4 |w brightly suffix=ly |c before=shine after=.
9 |w . suffix=. |c before=brightly after=</s>

7 |w she suffix=he capital |c before=<s> after=closed
2 |w closed suffix=ed |c before=she after=the
5 |w the suffix=he |c before=closed after=door
1 |w door suffix=or |c before=the after=and
8 |w and suffix=nd |c before=door after=waited
2 |w waited suffix=ed |c before=and after=.
9 |w . suffix=. |c before=waited after=</s>

7 |w we suffix=we capital |c before=<s> after=planted
2 |w planted suffix=ed |c before=we after=trees
1 |w trees suffix=es |c before=planted after=along
6 |w along suffix=ng |c before=trees after=the
5 |w the suffix=he |c before=along after=road
1 |w road suffix=ad |c before=the after=.
9 |w . suffix=. |c before=road after=</s>

5 |w the suffix=he capital |c before=<s> after=answer
1 |w answer suffix=er |c before=the after=is
2 |w is suffix=is |c before=answer after=simple
3 |w simple suffix=le |c before=is after=.
9 |w . suffix=. |c before=simple after=</s>

7 |w they suffix=ey capital |c before=<s> after=answer
2 |w answer suffix=er |c before=they after=every
5 |w every suffix=ry |c before=answer after=letter
1 |w letter suffix=er |c before=every after=.
9 |w . suffix=. |c before=letter after=</s>

1 |w peter suffix=er capital |c before=<s> after=dropped
2 |w dropped suffix=ed |c before=peter after=a
5 |w a suffix=a |c before=dropped after=glass
1 |w glass suffix=ss |c before=a after=on
6 |w on suffix=on |c before=glass after=the
5 |w the suffix=he |c before=on after=floor
1 |w floor suffix=or |c before=the after=.
9 |w . suffix=. |c before=floor after=</s>

5 |w the suffix=he capital |c before=<s> after=horse
1 |w horse suffix=se |c before=the after=jumped
2 |w jumped suffix=ed |c before=horse after=over
6 |w over suffix=er |c before=jumped after=the
5 |w the suffix=he |c before=over after=fence
1 |w fence suffix=ce |c before=the after=.
9 |w . suffix=. |c before=fence after=</s>

7 |w it suffix=it capital |c before=<s> after=was
2 |w was suffix=as |c before=it after=a
5 |w a suffix=a |c before=was after=very
4 |w very suffix=ry |c before=a after=long
3 |w long suffix=ng |c before=very after=day
1 |w day suffix=ay |c before=long after=.
9 |w . suffix=. |c before=day after=</s>

7 |w he suffix=he capital |c before=<s> after=told
2 |w told suffix=ld |c before=he after=us
7 |w us suffix=us |c before=told after=a
5 |w a suffix=a |c before=us after=strange
3 |w strange suffix=ge |c before=a after=story
1 |w story suffix=ry |c before=strange after=.
9 |w . suffix=. |c before=story after=</s>

5 |w the suffix=he capital |c before=<s> after=streets
1 |w streets suffix=ts |c before=the after=are
2 |w are suffix=re |c before=streets after=empty
3 |w empty suffix=ty |c before=are after=.
9 |w . suffix=. |c before=empty after=</s>

7 |w you suffix=ou capital |c before=<s> after=draw
2 |w draw suffix=aw |c before=you after=lovely
3 |w lovely suffix=ly |c before=draw after=pictures
1 |w pictures suffix=es |c before=lovely after=.
9 |w . suffix=. |c before=pictures after=</s>

5 |w the suffix=he capital |c before=<s> after=cat
1 |w cat suffix=at |c before=the after=chased
2 |w chased suffix=ed |c before=cat after=a
5 |w a suffix=a |c before=chased after=grey
3 |w grey suffix=ey |c before=a after=mouse
1 |w mouse suffix=se |c before=grey after=.
9 |w . suffix=. |c before=mouse after=</s>

7 |w she suffix=he capital |c before=<s> after=laughed
2 |w laughed suffix=ed |c before=she after=,
9 |w , suffix=, |c before=laughed after=and
8 |w and suffix=nd |c before=, after=we
7 |w we suffix=we |c before=and after=smiled
2 |w smiled suffix=ed |c before=we after=.
9 |w . suffix=. |c before=smiled after=</s>

1 |w workers suffix=rs capital |c before=<s> after=repaired
2 |w repaired suffix=ed |c before=workers after=the
5 |w the suffix=he |c before=repaired after=bridge
1 |w bridge suffix=ge |c before=the after=quickly
4 |w quickly suffix=ly |c before=bridge after=.
9 |w . suffix=. |c before=quickly after=</s>

7 |w i suffix=i capital |c before=<s> after=keep
2 |w keep suffix=ep |c before=i after=the
5 |w the suffix=he |c before=keep after=money
1 |w money suffix=ey |c before=the after=in
6 |w in suffix=in |c before=money after=a
5 |w a suffix=a |c before=in after=drawer
1 |w drawer suffix=er |c before=a after=.
9 |w . suffix=. |c before=drawer after=</s>

5 |w the suffix=he capital |c before=<s> after=water
1 |w water suffix=er |c before=the after=is
2 |w is suffix=is |c before=water after=deep
3 |w deep suffix=ep |c before=is after=here
4 |w here suffix=re |c before=deep after=.
9 |w . suffix=. |c before=here after=</s>

7 |w they suffix=ey capital |c before=<s> after=swim
2 |w swim suffix=im |c before=they after=in
6 |w in suffix=in |c before=swim after=the
5 |w the suffix=he |c before=in after=cold
3 |w cold suffix=ld |c before=the after=sea
1 |w sea suffix=ea |c before=cold after=.
9 |w . suffix=. |c before=sea after=</s>

5 |w a suffix=a capital |c before=<s> after=friend
1 |w friend suffix=nd |c before=a after=sent
2 |w sent suffix=nt |c before=friend after=me
7 |w me suffix=me |c before=sent after=flowers
1 |w flowers suffix=rs |c before=me after=.
9 |w . suffix=. |c before=flowers after=</s>

5 |w the suffix=he capital |c before=<s> after=bell
1 |w bell suffix=ll |c before=the after=rang
2 |w rang suffix=ng |c before=bell after=again
4 |w again suffix=in |c before=rang after=.
9 |w . suffix=. |c before=again after=</s>

7 |w we suffix=we capital |c before=<s> after=met
2 |w met suffix=et |c before=we after=peter
1 |w peter suffix=er capital |c before=met after=at
6 |w at suffix=at |c before=peter after=the
5 |w the suffix=he |c before=at after=market
1 |w market suffix=et |c before=the after=.
9 |w . suffix=. |c before=market after=</s>

7 |w he suffix=he capital |c before=<s> after=is
2 |w is suffix=is |c before=he after=a
5 |w a suffix=a |c before=is after=careful
3 |w careful suffix=ul |c before=a after=driver
1 |w driver suffix=er |c before=careful after=.
9 |w . suffix=. |c before=driver after=</s>

5 |w the suffix=he capital |c before=<s> after=fire
1 |w fire suffix=re |c before=the after=burned
2 |w burned suffix=ed |c before=fire after=through
6 |w through suffix=gh |c before=burned after=the
5 |w the suffix=he |c before=through after=night
1 |w night suffix=ht |c before=the after=.
9 |w . suffix=. |c before=night after=</s>

7 |w she suffix=he capital |c before=<s> after=wants
2 |w wants suffix=ts |c before=she after=tea
1 |w tea suffix=ea |c before=wants after=with
6 |w with suffix=th |c before=tea after=lemon
1 |w lemon suffix=on |c before=with after=.
9 |w . suffix=. |c before=lemon after=</s>

3 |w heavy suffix=vy capital |c before=<s> after=rain
1 |w rain suffix=in |c before=heavy after=flooded
2 |w flooded suffix=ed |c before=rain after=the
5 |w the suffix=he |c before=flooded after=valley
1 |w valley suffix=ey |c before=the after=.
9 |w . suffix=. |c before=valley after=</s>

5 |w the suffix=he capital |c before=<s> after=birds
1 |w birds suffix=ds |c before=the after=sing
2 |w sing suffix=ng |c before=birds after=sweetly
4 |w sweetly suffix=ly |c before=sing after=.
9 |w . suffix=. |c before=sweetly after=</s>

7 |w i suffix=i capital |c before=<s> after=cleaned
2 |w cleaned suffix=ed |c before=i after=the
5 |w the suffix=he |c before=cleaned after=kitchen
1 |w kitchen suffix=en |c before=the after=and
8 |w and suffix=nd |c before=kitchen after=the
5 |w the suffix=he |c before=and after=hall
1 |w hall suffix=ll |c before=the after=.
9 |w . suffix=. |c before=hall after=</s>

7 |w they suffix=ey capital |c before=<s> after=dance
2 |w dance suffix=ce |c before=they after=with
6 |w with suffix=th |c before=dance after=great
3 |w great suffix=at |c before=with after=joy
1 |w joy suffix=oy |c before=great after=.
9 |w . suffix=. |c before=joy after=</s>

5 |w the suffix=he capital |c before=<s> after=dance
1 |w dance suffix=ce |c before=the after=was
2 |w was suffix=as |c before=dance after=slow
3 |w slow suffix=ow |c before=was after=.
9 |w . suffix=. |c before=slow after=</s>

7 |w you suffix=ou capital |c before=<s> after=came
2 |w came suffix=me |c before=you after=too
4 |w too suffix=oo |c before=came after=late
4 |w late suffix=te |c before=too after=.
9 |w . suffix=. |c before=late after=</s>

5 |w each suffix=ch capital |c before=<s> after=room
1 |w room suffix=om |c before=each after=has
2 |w has suffix=as |c before=room after=a
5 |w a suffix=a |c before=has after=large
3 |w large suffix=ge |c before=a after=window
1 |w window suffix=ow |c before=large after=.
9 |w . suffix=. |c before=window after=</s>

7 |w he suffix=he capital |c before=<s> after=pushed
2 |w pushed suffix=ed |c before=he after=the
5 |w the suffix=he |c before=pushed after=boat
1 |w boat suffix=at |c before=the after=into
6 |w into suffix=to |c before=boat after=the
5 |w the suffix=he |c before=into after=river
1 |w river suffix=er |c before=the after=.
9 |w . suffix=. |c before=river after=</s>

7 |w we suffix=we capital |c before=<s> after=love
2 |w love suffix=ve |c before=we after=this
5 |w this suffix=is |c before=love after=little
3 |w little suffix=le |c before=this after=town
1 |w town suffix=wn |c before=little after=.
9 |w . suffix=. |c before=town after=</s>
