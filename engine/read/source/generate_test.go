package source_test

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"kernmap/engine"
)

// generator writes random declarations that clang accepts.
type generator struct {
	*rand.Rand
	strings.Builder
	kind engine.Kind
	// windows leaves out the types of HIP's headers.
	windows bool
	// plain lists the types that any declaration may use. An overAligned one cannot be an array's element.
	plain, overAligned []string
	// bases are the classes that may be derived from, and lengths are expressions for small numbers.
	bases, lengths []string
	records        []string
	names          int
}

func newGenerator(kind engine.Kind, seed uint64) *generator {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 4)), kind: kind}
	g.lengths = []string{"1", "1", "2", "3", "5", "SMALL", "TWICE(SMALL) - 3", "(1 << 2)", "sizeof(short)", "(SMALL > 2 ? 7 : 1)"}
	g.WriteString("#define SMALL 3\n#define TWICE(x) (2 * (x))\n#define JOIN(a, b) a##b\n")
	if g.cPlusPlus() {
		g.WriteString("template <class T, int N = 2> struct Box { T item[N]; char flag; };\n" +
			"template <class T> struct Box<T, 1> { T item; };\ntemplate <class T> using Boxed = Box<T, 3>;\nstruct Empty {};\n")
	}
	return g
}

func (g *generator) cPlusPlus() bool               { return g.kind != engine.OpenCL }
func (g *generator) oneIn(n int) bool              { return g.IntN(n) == 0 }
func (g *generator) pick(among ...string) string   { return among[g.IntN(len(among))] }
func (g *generator) line(format string, of ...any) { fmt.Fprintf(g, format+"\n", of...) }
func (g *generator) alignment() int                { return 1 << g.IntN(6) }

func (g *generator) sometimes(n int, text string) string {
	if g.oneIn(n) {
		return text
	}
	return ""
}

func (g *generator) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func (g *generator) scalar() string {
	common := []string{"char", "signed char", "unsigned char", "short", "unsigned short int", "int", "unsigned", "long", "long unsigned", "float", "double"}
	switch {
	case !g.oneIn(3):
		return g.pick(common...)
	case !g.cPlusPlus():
		return g.pick("uchar", "ushort", "uint", "ulong", "half", "JOIN(u, int)")
	}
	return g.pick("bool", "long long", "int8_t", "uint16_t", "std::int32_t", "uint64_t", "size_t", "ptrdiff_t", "__int128", "unsigned __int128",
		"_Float16", "long double", "wchar_t", "char16_t", "JOIN(uint, 32_t)")
}

func (g *generator) vector() string {
	element := g.pick("char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "float", "double")
	switch {
	case !g.cPlusPlus():
		return g.pick(element, element, "half") + g.pick("2", "3", "4", "8", "16")
	case g.kind == engine.Host || g.windows:
		return g.scalar()
	case g.oneIn(3):
		return g.pick("half", "__half2", "hip_bfloat16", "__bf16", "dim3", "hipFloatComplex", "hipDoubleComplex", "longlong3", "hipPitchedPtr", "hipExtent",
			"__half_raw", "__half2_raw", "hipPos", "hipArray_t")
	}
	return element + g.pick("1", "2", "3", "4")
}

func (g *generator) pointer() string {
	pointee := g.sometimes(3, "const ") + g.sometimes(9, "volatile ") + g.pick(g.scalar(), g.vector(), g.declared(), "void", "struct Opaque")
	switch {
	case !g.cPlusPlus():
		return g.pick("global ", "__global ", "local ", "__constant ") + pointee + "*"
	case g.kind == engine.HIP && g.oneIn(8):
		return fmt.Sprintf("__attribute__((address_space(%s))) %s*", g.pick("1", "3", "4"), g.scalar())
	}
	return pointee + "*" + g.sometimes(8, " const*")
}

func (g *generator) declared() string {
	if len(g.plain) == 0 {
		return "int"
	}
	return g.pick(g.plain[max(0, len(g.plain)-12):]...)
}

// element gives a type that may be an array's element.
func (g *generator) element() string {
	switch n := g.IntN(10); {
	case n < 5:
		return g.scalar()
	case n < 6:
		return g.vector()
	case n < 7:
		return g.pointer()
	case n < 8 && g.cPlusPlus() && g.oneIn(2):
		return g.pick("Box<"+g.scalar()+">", "Box<"+g.vector()+", 1>", "Boxed<"+g.declared()+">", "Box<Box<short, SMALL>>", "Empty")
	}
	return g.declared()
}

func (g *generator) value() string {
	if len(g.overAligned) > 0 && g.oneIn(12) {
		return g.pick(g.overAligned...)
	}
	return g.element()
}

// declaration adds a type, which later ones may use. Starting afresh now and then keeps sizes small.
func (g *generator) declaration() {
	if g.oneIn(10) {
		g.plain, g.overAligned, g.bases = nil, nil, nil
	}
	name := g.name("T")
	switch n := g.IntN(16); {
	case n == 0:
		g.line("typedef %s %s __attribute__((aligned(%d)));", g.element(), name, g.alignment())
		g.overAligned = append(g.overAligned, name)
		return
	case n == 1:
		g.line("#if defined(SMALL) && SMALL %s 3\ntypedef %s %s;\n#else\ntypedef %s %[3]s;\n#endif", g.pick("==", ">", "<="), g.scalar(), name, g.vector())
	case n == 2 && g.cPlusPlus():
		g.line("using %s = %s;\nconstexpr int k%[1]s = %[3]d;", name, g.pick(g.scalar(), g.declared()), 1+g.IntN(3))
		g.lengths = append(g.lengths, "k"+name)
	case n == 3 && g.kind != engine.Host:
		g.line("typedef %s %s __attribute__((%s));", g.pick("char", "short", "float", "double"), name,
			g.pick("ext_vector_type(2)", "ext_vector_type(3)", "ext_vector_type(8)", "vector_size(16)", "__vector_size__(8)"))
	case n == 4:
		name = g.enum(name)
	case n == 5 && g.cPlusPlus():
		space := g.pick("a", "b", "a::inner")
		g.line("namespace %s {", space)
		g.record(name)
		g.line("}")
		name = "::" + space + "::" + name
	default:
		var derivable bool
		if name, derivable = g.record(name); derivable {
			g.bases = append(g.bases, name)
		}
	}
	g.plain = append(g.plain, name)
}

func (g *generator) enum(name string) string {
	values := fmt.Sprintf("{ %sa = %s, %[1]sb }", name, g.pick("0", "-3", "254", "255", "1 << 20", "'x'", "-40000"))
	switch {
	case g.cPlusPlus() && g.oneIn(2):
		g.line("enum %s%s : %s { %[2]sa = 2, %[2]sb };", g.sometimes(2, "class "), name, g.pick("char", "uint16_t", "int", "unsigned long"))
	case g.cPlusPlus() && g.oneIn(3):
		g.line("enum %s { %[1]sa = %s };", name, g.pick("0xFFFFFFFF", "1ull << 40", "-2147483649", "~0u"))
	default:
		g.line("enum %s%s %s;", g.sometimes(3, "__attribute__((packed)) "), name, values)
		return "enum " + name
	}
	return name
}

func (g *generator) record(name string) (spelling string, derivable bool) {
	packs := g.oneIn(6)
	if packs {
		g.line("#pragma pack(push, %d)", 1<<g.IntN(5))
	}
	keyword, bases := g.pick("struct", "struct", "struct", "union"), ""
	attribute := g.sometimes(6, "__attribute__((packed)) ") + g.sometimes(7, fmt.Sprintf("__attribute__((aligned(%d))) ", g.alignment()))
	if len(g.bases) > 0 && keyword == "struct" && g.oneIn(3) {
		bases = ": " + g.pick(g.bases...) + " "
	}
	body := g.members(2)
	switch spelling = name; {
	case g.oneIn(4):
		g.line("typedef %s %s{ %s} %s%s;", keyword, bases, body, attribute, name)
	case g.cPlusPlus():
		extra := g.sometimes(3, g.pick(name+"() = default; ", name+"(); "+name+"(int); ", "int get(int i = 0) const { return 1 < i; } ",
			"static constexpr int count = 4; ", "private: short hidden"+name+"; ", "bool operator<(const "+name+"&) const; "))
		g.line("%s %s%s%s %s{ %s%s};", keyword, attribute, g.sometimes(9, "alignas(128) "), name, bases, body, extra)
		g.records, derivable = append(g.records, name), keyword == "struct"
	default:
		g.line("%s %s%s { %s};", keyword, attribute, name, body)
		spelling = keyword + " " + name
	}
	if packs {
		g.line("#pragma pack(pop)")
	}
	return spelling, derivable
}

func (g *generator) members(depth int) string {
	var body strings.Builder
	for range 1 + g.IntN(2)*g.IntN(5) {
		name := g.name("m")
		switch n := g.IntN(14); {
		case n < 2:
			fmt.Fprintf(&body, "%s %s[%s]%s; ", g.element(), name, g.pick(g.lengths...), g.sometimes(5, "[2]"))
		case n < 4:
			body.WriteString(g.bitFields())
		case n < 5 && depth > 0:
			fmt.Fprintf(&body, "%s { %s} %s; ", g.pick("struct", "union"), g.members(depth-1), name)
		case n < 6:
			fmt.Fprintf(&body, "%s { %s %s; %s %[3]sb; }; ", g.pick("struct", "union"), g.scalar(), name, g.scalar())
		case n < 7:
			fmt.Fprintf(&body, "%s %s __attribute__((%s)); ", g.value(), name, g.pick("packed", "aligned", "aligned(2)", "packed, aligned(4)", "aligned(32)"))
		case n < 8 && g.cPlusPlus():
			fmt.Fprintf(&body, "%s %s %s, *%[3]sp; ", g.pick("alignas(16)", "alignas(2 * SMALL + 26)", ""), g.scalar(), name)
		default:
			fmt.Fprintf(&body, "%s %s; ", g.value(), name)
		}
	}
	return body.String()
}

// wide is an integer of 64 bits.
func (g *generator) wide() string {
	if g.windows {
		return "long long"
	}
	return "long"
}

func (g *generator) bitFields() string {
	var run strings.Builder
	for i := range 1 + g.IntN(4) {
		size := g.IntN(4)
		name, width := g.name("b"), 1+g.IntN(8<<size)
		if i > 0 && g.oneIn(4) {
			name, width = "", width*g.IntN(2)
		}
		fmt.Fprintf(&run, "%s%s %s : %d; ", g.sometimes(2, "unsigned "), []string{"char", "short", "int", g.wide()}[size], name, width)
	}
	return run.String()
}

func (g *generator) parameter() string {
	name := g.name("p")
	switch n := g.IntN(12); {
	case n < 2:
		return g.pointer() + g.sometimes(2, g.pick(" __restrict__", " const")) + " " + name
	case n < 3 && !g.cPlusPlus():
		return g.pick("read_only image2d_t", "__write_only image3d_t", "image1d_buffer_t", "read_write image2d_array_t", "sampler_t",
			"write_only pipe float4", "queue_t") + " " + name
	case n < 3:
		return fmt.Sprintf(g.pick("const int& %s", "float %s[]", "short %s[4][SMALL]", "hipTextureObject_t %s", "const char* const* %s"), name)
	case n < 7:
		return g.declared() + " " + name
	}
	return g.value() + " " + name
}

// kernel adds some declarations, and a kernel that takes them.
func (g *generator) kernel() {
	for range g.IntN(3) {
		g.declaration()
	}
	name, parameters := g.name("k"), make([]string, g.IntN(9))
	for i := range parameters {
		parameters[i] = g.parameter()
	}
	list := strings.Join(parameters, ", ")
	switch n := g.IntN(8); {
	case !g.cPlusPlus():
		g.line("%s void %s(%s) {}", g.pick("kernel", "__kernel"), name, list)
	case n == 0:
		g.line(`extern "C" __global__ void %s(%s) {}`, name, list)
	case n == 1:
		g.line("namespace a { namespace %s { __global__ void __launch_bounds__(256) %s(%s) {} } }", g.pick("inner", "other"), name, list)
	case n == 2:
		list = strings.Join(append(parameters, ""), ", ")
		g.line("template <typename T, int N> __global__ void %s(%sT t, const T* in) {}", name, list)
		g.line("template __global__ void %s<%s, %d>(%s%[2]s, const %[2]s*);", name, g.pick(g.scalar(), g.vector(), g.declared()), g.IntN(9)-4, list)
	default:
		g.line("%s__global__ void %s(%s) {}", g.sometimes(9, "static "), name, list)
	}
}
