#define N 2
#define NEXT(i) ((i + 1) % N)
#if N > 1 && !defined(M)
mtype = { ping, pong };
#endif
typedef Pair { byte a[N]; bit b }
Pair pair;
chan c[N] = [1] of { mtype, byte }, meet = [0] of { bit };
inline bump(v) { v++; printf("%d\n", v) }
proctype P(byte i) provided (pair.b == 0) {
  byte x;
end: do
  :: c[i]?ping, x -> atomic { bump(pair.a[i]); c[NEXT(i)]!pong, x << 1 }
  :: nempty(c[i]) && c[i]?[pong, _] -> d_step { x = (x > 1 -> 0 : 'a') }
  :: timeout -> break
  od unless { meet?1; goto done };
done: assert(x != 3)
}
init { byte i; for (i : 0 .. N - 1) { run P(i) }; select (i : 0 .. 1); if :: c[0]!ping, i :: else -> meet!1 fi }
ltl calm { [] (pair.b == 0 U <> (len(c[0]) == 1)) }
