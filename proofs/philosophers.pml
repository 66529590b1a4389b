/*
 * Dining philosophers over a tuple space, which is a channel: `!` puts a tuple, and `??` takes the
 * oldest that matches. Each philosopher takes the left fork and then the right one.
 *
 * This deadlocks: all may hold their left fork at once. philosophers_tickets.pml mends it.
 */

#define N 4
#define LEFT  _pid
#define RIGHT ((_pid + 1) % N)

mtype = { fork };

chan space = [N] of { mtype, byte };

active [N] proctype philosopher()
{
	space!fork,LEFT;	/* each brings one fork */
	do
	:: space??fork,eval(LEFT);
	   space??fork,eval(RIGHT);
	   printf("%d eats\n", _pid);
	   space!fork,LEFT;
	   space!fork,RIGHT
	od
}
