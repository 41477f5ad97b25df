package source_test

import (
	"fmt"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
)

// Each has a kernel k, and a name in it that could be taken for another.
var lookUps = []string{
	`namespace old { struct P { long a, b; }; } namespace lib { struct P { int a; }; namespace in { using namespace old; K(P) } }`,
	`struct P { int a; }; namespace lib { namespace old { struct P { long a, b; }; } namespace in { using namespace old; K(P) } }`,
	`namespace a { typedef long T; } namespace b { using namespace a; } namespace c { typedef short T; namespace d { using namespace b; K(T) } }`,
	`namespace a { enum { N = 9 }; } namespace c { enum { N = 2 }; namespace d { using namespace a; struct S { int v[N]; }; } } K(c::d::S)`,
	`namespace a { typedef long T; } namespace b { using namespace a; } K(b::T)`,
	`namespace a { typedef long T; } typedef short T; namespace b { namespace { using namespace a; } typedef char U; } K(T)`,
	`namespace a { typedef long T; } namespace b { inline namespace v { using namespace a; } K(T) }`,
	`namespace a { namespace b { using namespace a; typedef long T; } using namespace b; K(T) }`,
	`typedef int T; namespace n { template <int N> struct S { T a[N]; }; typedef double T; } K(n::S<2>)`,
	`const int N = 1; namespace n { template <class T> struct S { T a[N]; }; const int N = 5; } K(n::S<int>)`,
	`typedef int T; namespace n { template <int> using A = T; struct T { long a, b; }; } K(n::A<1>)`,
	`typedef int T; namespace n { template <class U = T> struct S { U u; }; typedef double T; } K(n::S<>)`,
	`typedef int T; namespace n { template <class U> __global__ void k(char c, T t, U u) {} typedef double T; void f() { k<int><<<1, 1>>>(0, 0, 0); } }`,
	`typedef int T; namespace n { namespace m { typedef double T; } template <int N> struct S { T a[N]; }; using namespace m; } K(n::S<2>)`,
	`namespace d { typedef int T; } namespace n { template <int N> struct S { d::T a[N]; }; namespace d { typedef double T; } } K(n::S<2>)`,
	`template <class T> struct S { typename T::I i; }; struct Later { typedef long I; }; K(S<Later>)`,
	`constexpr int N = 2; namespace n { constexpr int N(8); struct S { int a[N]; }; } K(n::S)`,
	`const int N = 2; namespace n { static const int M = 3, N(M + 1); struct S { int a[N]; }; } K(n::S)`,
	`const int N = 2; namespace n { inline constexpr auto N(sizeof(long)); struct S { int a[N]; }; } K(n::S)`,
	`const int N = 2; namespace n { enum class E { N = 7 }; using enum E; struct S { int a[(int)N]; }; } K(n::S)`,
	`const int N = 2; namespace a { const int M = 1, N = 6; } namespace n { using a::M, a::N; struct S { int a[N]; }; } K(n::S)`,
	`const int N = 2; template <class T> struct B { static const int N = 6; }; template <class T> struct D : B<T> { using B<T>::N; T a[N]; }; K(D<int>)`,
	`typedef int T; template <class> struct B { typedef long T; }; template <class X> struct D : B<X> { template <int> struct I { T t; }; }; K(D<int>::I<1>)`,
	`typedef int T; template <class> struct B { typedef long T; }; template <class X> struct D { using P = B<X>; struct I : P { T t; }; }; K(D<int>::I)`,
	`struct B { int i; B(int); }; struct D : B { using B::B; B other; }; K(D)`,
	`template <class T> struct Tr { static constexpr int N = 2; }; template <> constexpr int Tr<double>::N = 8; struct S { int a[Tr<double>::N], b[Tr<int>::N]; }; K(S)`,
	`namespace n { template <class T> struct Tr { static const int N; }; } template <> const int n::Tr<char>::N(5); struct S { int a[n::Tr<char>::N]; }; K(S)`,
	`template <int> struct Tr { struct In { static const int N; }; }; typedef Tr<3>::In I; template <> const int I::N{6}; struct S { int a[I::N]; }; K(S)`,
	`namespace n { struct P { long a; }; __device__ P make(int); __device__ const P* all[2]; template <class T> P operator+(P, T); K(P) }`,
	`struct B { char c; }; namespace n { struct B { long l; }; } struct D : n::B { B x; }; K(D)`,
	`struct V { char c; }; namespace n { template <class T> struct V { T t; }; } struct D : n::V<long> { V x; }; K(D)`,
	`typedef long A; template <class A, class B = A> struct X; template <class P, class Q> struct X { P p; Q q; }; K(X<char>)`,
	`typedef long T; namespace a { typedef signed char T; } a::T const M = 255; struct S { char c[M < 0 ? 1 : 9]; }; K(S)`,
}

// Each has a kernel k, and a detail of C++ that decides a size.
var details = []string{
	`typedef int word; namespace n { double typedef word; K(word) }`,
	`short typedef unsigned T; K(T)`,
	`template <class T> struct A { T t; }; template struct A<long>; extern template class A<int>; K(A<long>)`,
	`struct A { long l[2]; }; auto f() -> struct A {} K(A)`,
	`__attribute__((aligned(16))) typedef struct { int i; } A; struct S { char c; A a; }; K(S)`,
	`__attribute__((ext_vector_type(4))) typedef float V; K(V)`,
	`struct [[packed]] S { char c; [[aligned(16)]] int i; }; K(S)`,
	`struct [[__gnu__::__packed__]] S { char c; int i; }; K(S)`,
	`template <class T> using A [[gnu::aligned(16)]] = T; struct S { char c; A<int> a; }; K(S)`,
	`using A [[gnu::aligned(16)]] = int; struct S { char c; A a; }; K(S)`,
	"\n#pragma pack 1\nstruct S { char c; long i; }; K(S)",
	`enum { N = sizeof(int) }; struct S { char a[N - 5 < 0 ? 1 : 9]; }; K(S)`,
	`enum { N = 1, BIG = 0xFFFFFFFF }; struct S { char a[-N < 0 ? 1 : 9]; }; K(S)`,
	`enum E { a, b }; template <E e> struct S { char a[e - 2 < 0 ? 1 : 9], b[(E)1 - 2 < 0 ? 2 : 20]; }; K(S<b>)`,
	`struct S { char a[-7 / 2 + 9], b[~0u >> 30], c[(-8 >> 1) + 9], d[1 << 2 >= 4], e[2 != 3], f[(-1 < 1u) + 1], g[(-1L < 1u) + 1]; }; K(S)`,
	`struct B { using Self = B; int i; char c; B& operator=(const Self&); }; struct D : B { char d; }; K(D)`,
	`struct B { int i; char c; B& operator=(const B*); B& operator=(B&&); }; struct D : B { char d; }; K(D)`,
	`template <class T> struct B { int i; char c; template <class U> B& operator=(const B<U>&); }; struct D : B<int> { char d; }; K(D)`,
	`template <class T> struct P { char c; }; template <> struct P<int&> { long l; }; using R = int&; struct S { P<R&&> a; P<const R> b; }; K(S)`,
	`template <class T> struct P { char c; }; template <> struct P<int*> { long l[2]; }; K(P<int* __restrict__>)`,
	`struct S { S() : a{1}, b(2) {} int a; long b; friend bool operator<(S, S) { return 1; } auto f() -> int (*)[2]; char c; }; K(S)`,
}

func withKernel(text string) string {
	return "#define K(...) __global__ void k(char c, __VA_ARGS__ x, int n) {}\n" + text + "\n"
}

func explicit(l *layout.Layout) (spelled string) {
	for _, f := range l.OfKind(layout.Explicit) {
		spelled += fmt.Sprintf("%d+%d ", f.Offset, f.Size)
	}
	return spelled
}

const bareHIP = `#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
struct dim3 { dim3(int); };
int hipConfigureCall(dim3, dim3, unsigned long = 0, void* = 0);
extern "C" int __hipPushCallConfiguration(dim3, dim3, unsigned long = 0, void* = 0);
`

func compileBare(t *testing.T, text string) map[string]*layout.Layout {
	t.Helper()
	return compile(t, bareHIP+text, strings.Fields("-x hip -std=c++20 --offload-arch=gfx942 --cuda-device-only -nogpulib -nogpuinc -w")...)
}

func TestNamesAreFoundAsClangFindsThem(t *testing.T) { checkAgainstClang(t, lookUps) }

func TestDetailsMatchClang(t *testing.T) { checkAgainstClang(t, details) }

func TestAKernelInAClassTemplateKeepsTheScopesApart(t *testing.T) {
	d := open(t, `typedef char T; typedef char Index; namespace n { typedef long T;
template <class U> struct Launcher { using Index = long; static __global__ void member(U* p, Index i) {} };
__global__ void after(T t, Index i) {} }`, engine.Options{})
	for i, want := range []string{"n::Launcher::member 0+8 8+8 ", "_ZN1n5afterElc 0+8 8+1 "} {
		if l, err := d.Layout(i); err != nil || l.Name+" "+explicit(l) != want {
			t.Errorf("got %+v, %v, want %s", l, err, want)
		}
	}
}

func TestALoneVectorPutsPreloadingInDoubt(t *testing.T) {
	for text, want := range map[string]bool{"K(float1)": true, "struct S { int1 i; }; K(S)": true, "K(float2)": false, "K(float)": false} {
		doubt, _ := first(t, withKernel(text), engine.Options{Preload: new(8)}).Doubt(layout.TopicRegisters)
		if strings.Contains(doubt.Cause, "as a scalar") != want {
			t.Errorf("%s: got %q", text, doubt.Cause)
		}
	}
}

func checkAgainstClang(t *testing.T, texts []string) {
	var all strings.Builder
	for i, text := range texts {
		fmt.Fprintf(&all, "namespace case%02d {\n%s}\n", i, withKernel(text))
	}
	compiled := compileBare(t, all.String())
	for i, text := range texts {
		got, want := first(t, withKernel(text), engine.Options{}), "no kernel"
		for symbol, l := range compiled {
			if strings.Contains(symbol, fmt.Sprintf("case%02d", i)) {
				want = explicit(l)
			}
		}
		if doubt, doubted := got.Doubt(layout.TopicArguments); explicit(got) != want || doubted {
			t.Errorf("got %s%s, want %s, for\n%s", explicit(got), doubt.Cause, want, text)
		}
	}
}

func TestWindowsPackingHeadersAreKnown(t *testing.T) {
	const text = "%s\nstruct In { char a; long long b; };\n%s\nstruct Out { char a; int b; In in; }; K(Out)"
	got := first(t, withKernel(fmt.Sprintf(text, "#include <PshPack2.h>", `#include "poppack.h"`)), engine.Options{})
	for _, want := range compileBare(t, withKernel(fmt.Sprintf(text, "#pragma pack(push, 2)", "#pragma pack(pop)"))) {
		if explicit(got) != explicit(want) {
			t.Errorf("got %s, want %s", explicit(got), explicit(want))
		}
	}
}

// misgivings joins the refusal, doubt and warnings that a text's first kernel gets.
func misgivings(text string) string {
	d, err := engine.Open([]byte(withKernel(text)), engine.Options{})
	if err != nil {
		return err.Error()
	}
	l, err := d.Layout(0)
	if err != nil {
		return err.Error()
	}
	doubt, _ := l.Doubt(layout.TopicArguments)
	for _, note := range d.Notes {
		if note.Severity == diag.Warning {
			doubt.Cause += note.Message
		}
	}
	return doubt.Cause
}

const (
	ownHeader = "#include \"config.h\"\n"
	box       = "template <class T> struct Box { T v; };\n"
	record    = "struct S { char a; long b; };\n"
)

func TestWhatIsNotModelledIsNamed(t *testing.T) {
	for _, c := range []struct{ cause, text string }{
		{"LEN", "const int LEN = 2; namespace n { constexpr decltype(1) LEN = 8; struct S { int a[LEN]; }; K(S) }"},
		{"LEN", "const int LEN = 2; namespace n { constexpr Id<int> LEN{8}; struct S { int a[LEN]; }; K(S) }"},
		{"LEN", "const int LEN = 2; namespace n { constexpr int LEN [[maybe_unused]] = 8; struct S { int a[LEN]; }; K(S) }"},
		{"LEN", "const int LEN = 2; namespace n { constexpr int (LEN) = 8; struct S { int a[LEN]; }; K(S) }"},
		{"LEN", "const int LEN = 2; namespace n { extern const int LEN; struct S { int a[LEN]; }; K(S) }"},
		{"LEN", "const int LEN = 2; namespace n { constexpr int LEN(size()); struct S { int a[LEN]; }; K(S) }"},
		{"class template", "typedef int T; template <class T> struct Launcher { static __global__ void k(T t); };"},
		{"class template", "typedef int U; template <class T> struct Launcher { using U = T; static __global__ void k(U u); };"},
		{"class template", "typedef int T; struct Outer { template <class T> struct Launcher { static __global__ void k(T t); }; };"},
		{"both a function", "struct S { int f(), b; char c; }; K(S)"},
		{"has no size", "struct S { int a, f(), b; }; K(S)"},
		{"in brackets", "struct P { long l; }; struct S { const P (p); char c; }; K(S)"},
		{"anonymous", "struct S { char c; alignas(16) struct { char d; }; }; K(S)"},
		{"forward", "template <class T> struct __attribute__((aligned(16))) S; template <class T> struct S { T t[2]; }; K(S<int>)"},
		{"function's type", box + "template <> struct Box<void (*)(int)> { char c; }; K(Box<void (*)(float)>)"},
		{"ALIGNED", ownHeader + "ALIGNED(16) typedef int A; struct S { char c; A a; }; K(S)"},
		{"word", "typedef int word; namespace n { typedef double (word); K(word) }"},
		{"word", "typedef int word; namespace n { double word[4]; struct S { char a[sizeof(word)]; }; K(S) }"},
		{"word", "typedef int word; struct S { double word[4]; char a[sizeof(word)]; }; K(S)"},
		{"LEN", "template <int> struct T { static const int LEN = 1, M = LEN; }; template <> const int T<1>::LEN = 4; struct S { int a[T<1>::M]; }; K(S)"},
		{"WIDE", box + "#ifdef WIDE\ntemplate <> struct Box<float> { double v; };\n#endif\nK(Box<float>)"},
		{"WIDE", box + "#if WIDE\ntemplate <class T> struct Box<T*> { T v[4]; };\n#endif\nK(Box<float*>)"},
		{"WIDE", "namespace n {" + box + "}\n#if WIDE\ntemplate <> struct n::Box<float> { double v; };\n#endif\nK(n::Box<float>)"},
		{"WIDE", box + "#define WIDEN(T) template <> struct Box<T> { long v; };\n#if WIDE\nWIDEN(int)\n#endif\nK(Box<int>)"},
		{"WIDE", box + "#if WIDE\n#define WIDEN(T) template <> struct Box<T> { long v; };\n#else\n#define WIDEN(T)\n#endif\nWIDEN(int) struct Z {}; K(Box<int>)"},
		{"Box", box + "__global__ void k(char, Box<int>, int); template <> struct Box<int> { long v; }; K(Box<int>)"},
		{"TIGHT", "#ifdef TIGHT\n_Pragma(\"pack(1)\")\n#endif\n" + record + "K(S)"},
		{"TIGHT", "#ifdef TIGHT\nPACK_BEGIN\n#endif\n" + record + "K(S)"},
		{"PACK_BEGIN", ownHeader + "PACK_BEGIN namespace n {" + record + "} K(n::S)"},
		{"WIDE", ownHeader + "__global__ void k(unsigned WIDE, int n) { n = (WIDE)n; }"},
		{"PACKED", ownHeader + "typedef enum PACKED { a } E; K(E)"},
		{"WIDE", "#ifdef WIDE\nlong\n#endif\ntypedef int T; K(T)"},
		{"WIDE", "typedef int T; namespace n { typedef long T; }\n#if WIDE\nnamespace n {\n#endif\nK(T)"},
		{"SLIM", box + "#ifndef SLIM\ntemplate <> struct Box<float> { double v; };\n#endif\nK(Box<float>)"},
		{"WIDE", "template <int> struct T { static const int N = 1; };\n#if WIDE\ntemplate <> const int T<1>::N = 4;\n#endif\nstruct S { int a[T<1>::N]; }; K(S)"},
		{"WIDE", "typedef int T; namespace n {\n#ifdef WIDE\ntypedef long T;\n#endif\nK(T) }"},
		{"WIDE", "enum { N = 1 }; namespace n {\n#ifdef WIDE\nenum { N = 4 };\n#endif\nstruct S { int a[N]; }; K(S) }"},
		{"SLIM", "typedef int T; namespace n {\n#ifndef SLIM\ntypedef long T;\n#endif\nK(T) }"},
		{"WIDE", "typedef int T; namespace n { namespace w { typedef long T; }\n#ifdef WIDE\nusing namespace w;\n#endif\nK(T) }"},
		{"WIDE", "namespace a { typedef int T; } namespace b { typedef long T; }\n#if WIDE\nusing namespace b;\n#else\nusing namespace a;\n#endif\nK(T)"},
		{"WIDE", "#define DECLARE(x) typedef x T;\n#if WIDE\nDECLARE(long)\n#else\nDECLARE(int)\n#endif\nK(T)"},
		{"WIDE", "#if WIDE\nK(long)\n#else\nK(int)\n#endif"},
		{"WIDE", "#if WIDE\n#define OWN typedef long T;\n#else\n#define OWN\n#endif\ntypedef int T; namespace n { OWN struct Z {}; K(T) }"},
		{"TIGHT", "#if TIGHT\n#pragma clang attribute push (__attribute__((ms_struct)), apply_to = record)\n#endif\n" + record + "K(S)"},
		{"OWN", "#ifdef OWN\nstruct float3 { double x, y, z; };\n#endif\nK(float3)"},
		{"maths", ownHeader + "using namespace maths; K(float3)"},
		{"maths::v2", "using namespace maths::v2; struct S { half h[2]; }; K(S)"},
		{"config.h", ownHeader + "namespace lib { K(float3) }"},
		{"config.h", ownHeader + "typedef int T; namespace lib { K(T) }"},
		{"config.h", ownHeader + "const int N = 2; namespace lib { struct S { int a[N]; }; } K(lib::S)"},
		{"config.h", ownHeader + "namespace lib { struct P { int a; }; namespace detail { K(P) } }"},
		{"config.h", ownHeader + "namespace lib { template <class T> struct V { half h; }; } K(lib::V<int>)"},
		{"config.h", ownHeader + "namespace lib {} using namespace lib; K(float3)"},
		{"config.h", ownHeader + "namespace a { typedef int T; } namespace lib { using namespace a; } K(lib::T)"},
		{"config.h", ownHeader + "namespace lib { " + box + "K(Box<float3>) }"},
		{"config.h", "namespace lib {}\n" + ownHeader + "namespace lib { K(dim3) }"},
		{"config.h", "namespace {\n" + ownHeader + "K(float3) }"},
		{"config.h", "#ifdef OWN\n" + ownHeader + "#endif\nnamespace lib { K(float3) }"},
		{"detail", "typedef int T; namespace n { using namespace detail; K(T) }"},
		{"PACK_BEGIN", "PACK_BEGIN\nstruct R { int i; };\n" + record + "PACK_END\nK(S)"},
		{"PUSH_PACKING", "PUSH_PACKING(1);\n" + record + "K(S)"},
		{"PRAGMA", "PRAGMA(pack(push, 1))\n" + record + "K(S)"},
		{"WIRE_TYPES", "WIRE_TYPES\nstruct R { int i; };\n" + record + "K(S)"},
		{"PACK_END", ownHeader + record + "PACK_END\nK(S)"},
		{"PACK_BEGIN", "PACK_BEGIN\n" + box + "PACK_END\nK(Box<int>)"},
		{"packon.h", "#include \"packon.h\"\n" + record + "#include \"packoff.h\"\nK(S)"},
		{"net/begin_packed.inc", "#include <net/begin_packed.inc>\n" + record + "K(S)"},
		{"TIGHT", "#ifdef TIGHT\n#include <pshpack1.h>\n#endif\n" + record + "K(S)"},
		{"#pragma pack", ownHeader + record + "#pragma pack(pop)\nK(S)"},
		{"WIDE", ownHeader + "__global__ void k(unsigned WIDE, int n) {}"},
		{"WIDE", ownHeader + "__global__ void k(unsigned WIDE, int n);"},
		{"MORE", ownHeader + "template <class T> __global__ void k(float MORE) { T t; }"},
		{"WIDE", "enum E : unsigned WIDE { a }; K(E)"},
		{"EXTRA", ownHeader + "K(EXTRA*)"},
		{"PACKED", ownHeader + "typedef struct PACKED { char a; long b; } S; K(S)"},
		{"PACKED", ownHeader + "struct S { struct { char a; long b; } PACKED; }; K(S)"},
		{"KERNEL", "KERNEL void other(int n) {}\nK(int)"},
		{"ENTRY", "template <class T> void ENTRY other(T n) {}\nK(int)"},
		{"GLOBAL_FN", "GLOBAL_FN other(int n) {}\nK(int)"},
		{"MAKE_KERNEL", "MAKE_KERNEL(other, float)\nK(int)"},
		{"_global_", "_global_ void other(int n) {}\nK(int)"},
	} {
		if got := misgivings(c.text); !strings.Contains(got, c.cause) {
			t.Errorf("%s is not named in %q, for\n%s", c.cause, got, c.text)
		}
	}
}

func TestNoDoubtWithoutASign(t *testing.T) {
	for _, text := range []string{
		ownHeader + record + "K(S)",
		ownHeader + "K(float3)",
		ownHeader + "namespace lib {" + record + "__global__ void k(S s, const float3* p, std::size_t n, uint32_t m, ::dim3 d) {} }",
		ownHeader + record + "namespace { __global__ void k(S s, float3 f) {} }",
		"namespace lib { K(float3) }\n" + ownHeader,
		"#include <hip/hip_runtime.h>\nnamespace lib { K(float3) }",
		"#include \"packet.h\"\n#include \"lapack.h\"\n#include \"packed_math.h\"\n#include \"align.h\"\n" + record + "K(S)",
		record + "#include \"packon.h\"\nstruct R { int i; };\n#include \"packoff.h\"\nstruct T { S s; }; K(T)",
		"PACK_BEGIN\nstruct R { int i; };\nPACK_END;\n" + record + "K(S)",
		"BEGIN_NAMESPACE(a)\nINSTANTIATE_PACK(float);\n" + record + "K(S)",
		"void log();\nLOG(\"start to pack\");\n" + record + "K(S)",
		"using namespace std; using namespace cooperative_groups; K(float3)",
		"using namespace maths;" + record + "__global__ void k(S s, const float3* p, uint32_t n) {}",
		ownHeader + "__global__ void k(float* OUT, int LEN, Tensor* t) { OUT[LEN] = 0; }",
		ownHeader + "typedef struct _POINT { int x; } POINT; K(POINT)",
		"#include <hip/hip_runtime.h>\n#include <vector>\n__global__ void k(int LEN, DTYPE* p) {}",
		box + "#ifdef WIDE\ntemplate <> struct Box<float> { double v; };\n#endif\nK(Box<int>)",
		record + "#ifdef DEBUG\nstruct S; void print(S s) { const int N = 1; }\n#endif\nK(S)",
		"const int N = 2; void f() {\n#ifdef DEBUG\nconst int N = 1;\n#endif\n} struct S { int a[N]; }; K(S)",
		"#ifndef OTHER_GPU\n" + box + "template <> struct Box<float> { double v; }; K(Box<float>)\n#endif",
		"DEVICE_INLINE void f() { threadIdx.x; }\nMY_API void launch(int);\nSTATIC void g() {}\nint main() { g(); } K(int)",
	} {
		if got := misgivings(text); got != "" {
			t.Errorf("%q, for\n%s", got, text)
		}
	}
}

func TestIndirectCallsKeepTheHiddenBlock(t *testing.T) {
	text := `typedef void (*Step)(int*); using Next = int (*)(int); typedef void Plain(int*);
struct Ops { void (*run)(int*); Next next; }; struct Shape { __device__ virtual int area(); };
__device__ Step chosen; __device__ void known(int* p) { *p = 1; }
__global__ void table(Step* steps, int* p) { steps[*p](p); }
__global__ void named(Step step, int* p) { step(p); }
__global__ void starred(Plain* f, int* p) { (*f)(p); }
__global__ void written(int (*g)(int), int* p) { *p = g(1); }
__global__ void member(Ops* ops, int* p) { ops->run(p); }
__global__ void aliased(Ops ops, int* p) { *p = ops.next(1); }
__global__ void dispatched(Shape* s, int* p) { *p = s->area(); }
__device__ void helper(int* p) { chosen(p); }
__global__ void nested(int* p) { helper(p); }
template <void (*op)(int*)> __device__ void apply(int* p) { op(p); }
using Lanes = int __attribute__((ext_vector_type(4))); __device__ Lanes none() { return 0; }
__global__ void direct(Step unused, int* p) { none(); apply<known>(p); [=](int i) { p[i] = (int)(i); }(2); }
`
	compiled, d := compileBare(t, text), open(t, text, engine.Options{})
	for i, entry := range d.Entries {
		got, err := d.Layout(i)
		if err != nil {
			t.Fatal(err)
		}
		checkExcerpt(t, d, i)
		for symbol, want := range compiled {
			name := engine.ShortName(entry.Name)
			if strings.HasPrefix(symbol, fmt.Sprint("_Z", len(name), name)) && got.Segment.Size == want.Segment.Size {
				delete(compiled, symbol)
			}
		}
	}
	for symbol, want := range compiled {
		t.Errorf("%s is not estimated at %d bytes", symbol, want.Segment.Size)
	}
}
