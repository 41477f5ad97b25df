// Package irgen writes random kernels from a seed, for tests that compare kernmap with the real compiler.
package irgen

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"kernmap/engine/hidden"
	"kernmap/engine/target"
)

const header = `%pair = type { i8, i32 }
%"outer type" = type { %pair, [3 x i16], ptr addrspace(1) }
declare ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
`

// Types lists types that every modelled release compiles in any position.
var Types = []string{
	"i1", "i8", "i8", "i16", "i16", "i24", "i32", "i32", "i48", "i64", "i128", "half", "bfloat", "float", "double",
	"ptr", "ptr addrspace(1)", "ptr addrspace(1)", "ptr addrspace(3)", "ptr addrspace(4)", "ptr addrspace(5)",
	"<2 x i8>", "<3 x i8>", "<4 x i8>", "<2 x half>", "<3 x i16>", "<3 x float>", "<4 x i32>", "<3 x i64>", "<5 x i32>",
	"<2 x ptr addrspace(1)>", "[2 x i8]", "[3 x i32]", "{ i16 }", "{}", "%pair", `%"outer type"`,
}

// ExoticTypes lists types that opt lowers, but that llc refuses or miscompiles in some positions.
var ExoticTypes = []string{
	"ptr addrspace(2)", "ptr addrspace(7)", "ptr addrspace(8)", "ptr addrspace(9)", "<3 x i1>", "<9 x i1>", "<1 x i16>",
	"<{ i8, i32 }>", "[0 x i64]", "<3 x ptr addrspace(3)>", "fp128", "<64 x i32>",
}

// OddTypes lists further types that every release compiles, whose size or cutting into registers is easy to get wrong.
var OddTypes = []string{
	"i3", "i17", "i40", "i96", "ptr addrspace(6)", "ptr addrspace(8)", "ptr addrspace(99)", "<1 x i32>", "<7 x i8>", "<16 x i8>",
	"<5 x i16>", "<4 x bfloat>", "<9 x i32>", "<33 x i16>", "<33 x i32>", "[0 x i64]", "{ double, i8 }", "[2 x <3 x i16>]",
}

// NewerTypes lists types that LLVM 23 or 24 brought, or changed.
var NewerTypes = []string{"b8", "b16", "b24", "b32", "b64", "b128", "<3 x b8>", "<2 x b32>", "ptr addrspace(10)", "ptr addrspace(15)", "{ b8, ptr addrspace(13) }"}

// Module describes a module without a triple, whose kernels are named k0, k1 and so on.
type Module struct {
	Seed    uint64
	Kernels int
	Types   []string
	// Calls adds functions, and gives them and the kernels intrinsics, calls and far hidden loads.
	Calls bool
	// OneUse makes each kernel use at most one parameter, and nothing else.
	OneUse bool
}

type generator struct {
	*rand.Rand
	Module
}

const callees = 3

// Kernels writes a module of kernels alone.
func Kernels(seed uint64, count int, types []string) string {
	return Module{Seed: seed, Kernels: count, Types: types}.Text()
}

// Text writes the module, always the same for a seed.
func (m Module) Text() string {
	g := generator{rand.New(rand.NewPCG(m.Seed, 0)), m}
	var out strings.Builder
	out.WriteString(header)
	for i := 0; m.Calls && i < callees; i++ {
		fmt.Fprintf(&out, "define void @f%d() noinline {\n%s  ret void\n}\n", i, g.specialUses())
	}
	for i := range m.Kernels {
		out.WriteString(g.kernel(i))
	}
	return out.String()
}

func (g generator) chance(percent int) bool { return g.IntN(100) < percent }

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) kernel(number int) string {
	var params []string
	var body strings.Builder
	count, numbered := g.IntN(9), 0
	inReg := []int{0, count, g.IntN(count + 1)}[g.IntN(3)]
	for i := range count {
		name := fmt.Sprintf(g.pick("%%a%d", "%%a%d", `%%"a %d"`, `%%"%dth"`), i)
		if g.chance(20) {
			name, numbered = fmt.Sprintf("%%%d", numbered), numbered+1
		}
		typ, attributes := g.param(i < inReg)
		params = append(params, typ+attributes+" "+name)
		if g.isUsed(body.Len() > 0) {
			fmt.Fprintf(&body, "  store volatile %s %s, ptr addrspace(1) null\n", typ, name)
		}
	}
	without := target.Input(g.Uint32()|g.Uint32()) & target.AllInputs
	if !g.OneUse && g.chance(50) {
		without &^= target.ImplicitArgPtr
		body.WriteString(g.hiddenLoads())
	}
	if g.Calls && g.chance(40) {
		without = 0
		body.WriteString(g.specialUses())
	}
	attributes := ""
	for input := range without.Each() {
		attributes += fmt.Sprintf(" %q", input.Attribute())
	}
	return fmt.Sprintf("define amdgpu_kernel void @k%d(%s)%s {\n%s  ret void\n}\n", number, strings.Join(params, ", "), attributes, &body)
}

func (g generator) isUsed(anotherIs bool) bool {
	if g.OneUse {
		return !anotherIs && g.chance(30)
	}
	return g.chance(80)
}

func (g generator) param(inReg bool) (typ, attributes string) {
	typ = g.pick(g.Types...)
	if !inReg && g.chance(12) {
		return g.pick("ptr addrspace(4)", "ptr addrspace(4)", "ptr addrspace(1)"), " byref(" + typ + ")" + g.pick("", " align 2", " align 32")
	}
	if inReg {
		attributes = " inreg"
	}
	attributes += g.pick("", "", " noundef")
	switch {
	case strings.HasPrefix(typ, "ptr") && !strings.Contains(typ, "(7)"):
		attributes += g.pick("", "", " noalias", " noalias readonly", " noalias writeonly") + g.pick("", "", " nonnull") +
			g.pick("", " align 16") + g.pick("", "", " dereferenceable(65536)", " dereferenceable_or_null(8)")
	case typ == "i32" || typ == "<4 x i32>":
		attributes += g.pick("", " range(i32 -4, 4096)")
	}
	return typ, attributes
}

func (g generator) hiddenLoads() string {
	text := "  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()\n"
	for _, slot := range hidden.Preloadable() {
		if g.chance(20) {
			text += fmt.Sprintf("  %%at.%[1]s = getelementptr i8, ptr addrspace(4) %%hidden, i64 %[2]d\n"+
				"  %%%[1]s = load %[3]s, ptr addrspace(4) %%at.%[1]s\n  store volatile %[3]s %%%[1]s, ptr addrspace(1) null\n",
				slot.Name, slot.Offset, slot.Type)
		}
	}
	return text
}

// specialUses writes what the attributor looks for.
func (g generator) specialUses() string {
	text := ""
	if g.chance(40) {
		slots := hidden.Slots(4 + g.IntN(2))
		slot := slots[g.IntN(len(slots))]
		text += fmt.Sprintf("  %%far = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()\n"+
			"  %%far.at = getelementptr i8, ptr addrspace(4) %%far, i64 %d\n  %%far.value = load volatile %s, ptr addrspace(4) %%far.at\n", max(32, slot.Offset), slot.Type)
	}
	if g.chance(40) {
		text += "  %special = call " + g.pick("ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()", "ptr addrspace(4) @llvm.amdgcn.queue.ptr()",
			"i64 @llvm.amdgcn.dispatch.id()", "i32 @llvm.amdgcn.workgroup.id.y()", "i32 @llvm.amdgcn.workitem.id.z()") + "\n"
	}
	if g.chance(40) {
		text += fmt.Sprintf("  call void @f%d()\n", g.IntN(callees))
	}
	return text
}
