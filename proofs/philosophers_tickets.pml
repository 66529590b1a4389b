/*
 * Dining philosophers over a tuple space, with one ticket fewer than there are philosophers. Only
 * a philosopher with a ticket reaches for the forks, so one of those at the table can always eat.
 */

#define N 3
#define LEFT  _pid
#define RIGHT ((_pid + 1) % N)

mtype = { fork, ticket };

chan space = [2 * N - 1] of { mtype, byte };

inline put(kind, number) { space!kind,number }
inline get(kind, number) { space??kind,eval(number) }

active [N] proctype philosopher()
{
	put(fork, LEFT);
	if
	:: _pid > 0 -> put(ticket, 0)
	:: else
	fi;
	do
	:: get(ticket, 0);
	   get(fork, LEFT);
	   get(fork, RIGHT);
eating:	   assert(!space??[fork,eval(LEFT)] && !space??[fork,eval(RIGHT)]);
	   put(fork, LEFT);
	   put(fork, RIGHT);
	   put(ticket, 0)
	od
}

#define eats(i) philosopher[i]@eating

/* At a table of three, any two are neighbours. */
ltl exclusion { [] (eats(0) + eats(1) + eats(2) <= 1) }

/* One philosopher may starve, but not all of them. */
ltl meals { []<> (eats(0) || eats(1) || eats(2)) }
