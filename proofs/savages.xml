<?xml version="1.0" encoding="utf-8"?>
<nta>
	<declaration>// The dining savages. They help themselves from a pot, one at a time. The one who finds it empty
// wakes the cook, and waits until it is full. Each semaphore serves its waiters in turn.

const int SAVAGES = 3;
const int CAPACITY = 2;

typedef int[0,SAVAGES-1] savage_t;
typedef int[0,SAVAGES] diner_t;
const diner_t COOK = SAVAGES;

// A wait is a request, and then a grant.
typedef struct { chan request[diner_t], grant[diner_t], signal; } semaphore_t;
semaphore_t ladle, hungry, ready;

int[-1,CAPACITY] portions;
</declaration>
	<template>
		<name>Semaphore</name>
		<parameter>semaphore_t &amp;s, int[0,2] permits</parameter>
		<declaration>diner_t line[diner_t];
int[0,SAVAGES+1] waiting;

void serve() {
    permits--;
    waiting--;
    for (i : diner_t) line[i] = i &lt; waiting ? line[i + 1] : 0;
}
</declaration>
		<location id="id0" x="0" y="0"><name x="-20" y="-34">open</name></location>
		<location id="id1" x="300" y="0"><name x="280" y="-34">deciding</name><committed/></location>
		<init ref="id0"/>
		<transition>
			<source ref="id0"/><target ref="id1"/>
			<label kind="select">d : diner_t</label>
			<label kind="synchronisation">s.request[d]?</label>
			<label kind="assignment">line[waiting++] = d</label>
		</transition>
		<transition>
			<source ref="id0"/><target ref="id1"/>
			<label kind="synchronisation">s.signal?</label>
			<label kind="assignment">permits++</label>
		</transition>
		<transition>
			<source ref="id1"/><target ref="id0"/>
			<label kind="guard">permits &gt; 0 &amp;&amp; waiting &gt; 0</label>
			<label kind="synchronisation">s.grant[line[0]]!</label>
			<label kind="assignment">serve()</label>
		</transition>
		<transition>
			<source ref="id1"/><target ref="id0"/>
			<label kind="guard">permits == 0 || waiting == 0</label>
		</transition>
	</template>
	<template>
		<name>Savage</name>
		<parameter>const savage_t id</parameter>
		<location id="id2" x="0" y="0"><name x="-20" y="-34">resting</name></location>
		<location id="id3" x="200" y="0"><name x="180" y="-34">queuing</name></location>
		<location id="id4" x="400" y="0"><name x="380" y="-34">looking</name></location>
		<location id="id5" x="600" y="0"><name x="580" y="-34">calling</name></location>
		<location id="id6" x="600" y="150"><name x="580" y="116">waiting</name></location>
		<location id="id7" x="400" y="150"><name x="380" y="116">serving</name></location>
		<location id="id8" x="0" y="150"><name x="-20" y="116">served</name></location>
		<init ref="id2"/>
		<transition>
			<source ref="id2"/><target ref="id3"/>
			<label kind="synchronisation">ladle.request[id]!</label>
		</transition>
		<transition>
			<source ref="id3"/><target ref="id4"/>
			<label kind="synchronisation">ladle.grant[id]?</label>
		</transition>
		<transition>
			<source ref="id4"/><target ref="id7"/>
			<label kind="guard">portions &gt; 0</label>
		</transition>
		<transition>
			<source ref="id4"/><target ref="id5"/>
			<label kind="guard">portions == 0</label>
			<label kind="synchronisation">hungry.signal!</label>
		</transition>
		<transition>
			<source ref="id5"/><target ref="id6"/>
			<label kind="synchronisation">ready.request[id]!</label>
		</transition>
		<transition>
			<source ref="id6"/><target ref="id7"/>
			<label kind="synchronisation">ready.grant[id]?</label>
		</transition>
		<transition>
			<source ref="id7"/><target ref="id8"/>
			<label kind="assignment">portions--</label>
		</transition>
		<transition>
			<source ref="id8"/><target ref="id2"/>
			<label kind="synchronisation">ladle.signal!</label>
		</transition>
	</template>
	<template>
		<name>Cook</name>
		<location id="id9" x="0" y="0"><name x="-20" y="-34">tidying</name></location>
		<location id="id10" x="200" y="0"><name x="180" y="-34">sleeping</name></location>
		<location id="id11" x="200" y="150"><name x="180" y="116">filling</name></location>
		<location id="id12" x="0" y="150"><name x="-20" y="116">done</name></location>
		<init ref="id9"/>
		<transition>
			<source ref="id9"/><target ref="id10"/>
			<label kind="synchronisation">hungry.request[COOK]!</label>
		</transition>
		<transition>
			<source ref="id10"/><target ref="id11"/>
			<label kind="synchronisation">hungry.grant[COOK]?</label>
		</transition>
		<transition>
			<source ref="id11"/><target ref="id12"/>
			<label kind="assignment">portions = CAPACITY</label>
		</transition>
		<transition>
			<source ref="id12"/><target ref="id9"/>
			<label kind="synchronisation">ready.signal!</label>
		</transition>
	</template>
	<system>Ladle = Semaphore(ladle, 1);
Hungry = Semaphore(hungry, 0);
Ready = Semaphore(ready, 0);
system Savage, Cook, Ladle, Hungry, Ready;
</system>
	<queries>
		<query>
			<formula>A[] forall (i : savage_t) Savage(i).serving imply portions &gt; 0</formula>
			<comment>Nobody takes from an empty pot.</comment>
		</query>
		<query>
			<formula>A[] Cook.filling imply portions == 0</formula>
			<comment>The cook fills only an empty pot.</comment>
		</query>
		<query>
			<formula>A[] (sum (i : savage_t) Savage(i).serving) &lt;= 1</formula>
			<comment>One savage has the ladle at a time.</comment>
		</query>
		<query>
			<formula>A[] not deadlock</formula>
			<comment>The meal goes on.</comment>
		</query>
		<query>
			<formula>E&lt;&gt; Cook.filling and Ladle.waiting == SAVAGES - 1</formula>
			<comment>The whole tribe can be left waiting for the cook.</comment>
		</query>
		<query>
			<formula>E&lt;&gt; portions &lt; 0</formula>
			<comment>This has no witness.</comment>
		</query>
	</queries>
</nta>
