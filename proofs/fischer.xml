<?xml version="1.0" encoding="utf-8"?>
<nta>
	<declaration>// Fischer's mutual exclusion. A process that sees the lock free writes its own number within WRITE
// time units. It enters if the number is still there after WAIT, when every rival has written.

const int WRITE = 2;
const int WAIT = WRITE + 1;

typedef int[1,4] id_t;
int[0,4] lock;
</declaration>
	<template>
		<name>Contender</name>
		<parameter>const id_t id</parameter>
		<declaration>clock elapsed;</declaration>
		<location id="id0" x="0" y="0"><name x="-20" y="-34">outside</name></location>
		<location id="id1" x="300" y="0"><name x="280" y="-34">writing</name><label kind="invariant" x="280" y="17">elapsed &lt;= WRITE</label></location>
		<location id="id2" x="300" y="200"><name x="280" y="166">waiting</name></location>
		<location id="id3" x="0" y="200"><name x="-20" y="166">inside</name></location>
		<init ref="id0"/>
		<transition>
			<source ref="id0"/><target ref="id1"/>
			<label kind="guard">lock == 0</label>
			<label kind="assignment">elapsed = 0</label>
		</transition>
		<transition>
			<source ref="id1"/><target ref="id2"/>
			<label kind="assignment">lock = id, elapsed = 0</label>
		</transition>
		<transition>
			<source ref="id2"/><target ref="id0"/>
			<label kind="guard">lock != id</label>
		</transition>
		<transition>
			<source ref="id2"/><target ref="id3"/>
			<label kind="guard">lock == id &amp;&amp; elapsed &gt;= WAIT</label>
		</transition>
		<transition>
			<source ref="id3"/><target ref="id0"/>
			<label kind="assignment">lock = 0</label>
		</transition>
	</template>
	<system>system Contender;</system>
	<queries>
		<query>
			<formula>A[] (sum (i : id_t) Contender(i).inside) &lt;= 1</formula>
			<comment>Mutual exclusion.</comment>
		</query>
		<query>
			<formula>E&lt;&gt; Contender(4).inside</formula>
			<comment>A process can enter.</comment>
		</query>
	</queries>
</nta>
