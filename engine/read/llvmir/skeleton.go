package llvmir

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/llir/llvm/ir/types"

	"kernmap/engine/irtype"
	"kernmap/engine/kernel"
	"kernmap/engine/read/alias"
	"kernmap/engine/target"
)

// skeleton writes a module again from its records alone, so none of its code can get through.
type skeleton struct {
	module  *kernel.Module
	release target.Release
	// workItems is the most that a workgroup of the kernel can have.
	workItems int
	// matters picks the intrinsics that bear on an answer.
	matters func(intrinsic string) bool
	aliases *alias.Table

	out strings.Builder
	// names gives each callee a neutral name. pending lists those still to be written.
	names   map[*kernel.Function]string
	pending []*kernel.Function
	// header holds the types and globals that are needed, each once.
	header []string
	seen   map[any]bool
	values int
}

// Skeleton writes one function as IR that has its signature and attributes, and in place of
// its body and callees only the uses that decide the answer. Reading it gives the same layout.
func Skeleton(module *kernel.Module, f *kernel.Function, release target.Release, matters func(intrinsic string) bool, aliases *alias.Table) string {
	s := &skeleton{
		module: module, release: release, matters: matters, aliases: aliases, workItems: f.MostWorkItems(),
		names: map[*kernel.Function]string{f: Identifier(aliases.Kernel(f.Name))}, seen: map[any]bool{},
	}
	s.writeFunction(f, true)
	for ; len(s.pending) > 0; s.pending = s.pending[1:] {
		s.writeFunction(s.pending[0], false)
	}
	s.writeModuleMetadata(f)

	top := []string{"; Layout only: the body is reduced to the uses that decide the answer."}
	if module.RunLine != nil {
		top = append(top, s.runLine())
	}
	if module.PointerBits != nil {
		top = append(top, `target datalayout = "`+spellDataLayout(module.PointerBits)+`"`)
	}
	if module.OS != "" {
		gpu, _ := target.FindGPU(module.CPU)
		top = append(top, `target triple = "`+gpu.Arch()+`-amd-`+module.OS+`"`)
	}
	return strings.Join(append(top, s.header...), "\n") + "\n" + s.out.String()
}

func (s *skeleton) printf(format string, args ...any) { fmt.Fprintf(&s.out, format, args...) }

func (s *skeleton) need(line string) {
	if !s.seen[line] {
		s.seen[line], s.header = true, append(s.header, line)
	}
}

// spell gives a type's spelling, and defines the named structs that it holds by value.
func (s *skeleton) spell(t types.Type) string {
	switch t := t.(type) {
	case *types.ArrayType:
		s.spell(t.ElemType)
	case *types.StructType:
		if s.seen[t] {
			break
		}
		s.seen[t] = true
		for _, field := range t.Fields {
			s.spell(field)
		}
		if t.TypeName != "" {
			s.need(s.renameStructs(t.String() + " = type " + t.LLString()))
		}
	}
	return s.renameStructs(t.String())
}

func (s *skeleton) name(callee *kernel.Function) string {
	if s.names[callee] == "" {
		s.pending = append(s.pending, callee)
		s.names[callee] = "callee." + strconv.Itoa(len(s.names))
	}
	return s.names[callee]
}

func (s *skeleton) writeFunction(f *kernel.Function, isRoot bool) {
	words := []string{"\ndefine"}
	if f.Body == nil {
		words[0] = "\ndeclare"
	} else if f.Replaceable {
		words = append(words, "weak")
	}
	if convention := [...]string{kernel.AMDGPUKernel: "amdgpu_kernel", kernel.SPIRKernel: "spir_kernel", kernel.Graphics: "amdgpu_gfx", kernel.Foreign: ""}[f.Convention]; convention != "" {
		words = append(words, convention)
	}
	returns, params := "void", ""
	if isRoot {
		returns, params = s.spell(f.Return), s.params(f)
	}
	words = append(words, returns, "@"+s.names[f]+"("+params+")")
	words = append(words, s.attributes(f)...)
	if isRoot {
		words = append(words, s.attachments(f)...)
	}
	s.out.WriteString(strings.Join(words, " "))
	if f.Body == nil {
		s.out.WriteString("\n")
		return
	}
	s.out.WriteString(" {\n")
	for i := range f.Params {
		if p := &f.Params[i]; isRoot && len(p.UsedOn) > 0 {
			s.keep(s.spell(p.Type), s.paramName(p))
		}
	}
	s.writeBody(f)
	switch {
	case f.Body.Cut:
		s.out.WriteString("  ...\n")
	case returns == "void":
		s.out.WriteString("  ret void\n}\n")
	default:
		s.printf("  ret %s poison\n}\n", returns)
	}
}

func (s *skeleton) params(f *kernel.Function) string {
	var list []string
	for i := range f.Params {
		p := &f.Params[i]
		words := []string{"\n    " + s.spell(p.Type)}
		for bit, text := range paramFlags {
			if flag := kernel.Flag(1 << bit); flag == kernel.ByVal && p.ByValType != nil {
				words = append(words, "byval("+s.spell(p.ByValType)+")")
			} else if p.Has(flag) {
				words = append(words, text)
			}
		}
		if p.ByRef != nil {
			words = append(words, "byref("+s.spell(p.ByRef)+")")
		}
		for i, n := range []int{p.Align, p.Dereferenceable, p.DereferenceableOrNull} {
			if n != 0 {
				words = append(words, fmt.Sprintf([]string{"align %d", "dereferenceable(%d)", "dereferenceable_or_null(%d)"}[i], n))
			}
		}
		if p.Range != nil {
			words = append(words, fmt.Sprintf("range(%s %d, %d)", irtype.Scalar(p.Type), p.Range.Low, p.Range.High))
		}
		list = append(list, strings.Join(append(words, s.paramName(p)), " "))
	}
	if f.Variadic {
		list = append(list, "...")
	}
	return strings.Join(list, ",")
}

func (s *skeleton) attributes(f *kernel.Function) []string {
	var words []string
	for _, name := range slices.Sorted(maps.Keys(f.Attrs)) {
		value := f.Attrs[name]
		switch {
		case name == "alwaysinline", name == "noinline", name == "optnone", name == "naked", strings.HasPrefix(name, "sanitize_"):
			words = append(words, Identifier(name))
		case name == "target-features":
			words = append(words, Quote(name)+"="+Quote(target.RelevantFeatures(value)))
		case bearsOnAnswer(name):
			words = append(words, strings.TrimSuffix(Quote(name)+"="+Quote(value), `=""`))
		}
	}
	if s.module.CPU != "" && !f.HasAttr("target-cpu") {
		words = append(words, `"target-cpu"=`+Quote(s.module.CPU))
	}
	for input := range f.Without.Each() {
		words = append(words, Quote(input.Attribute()))
	}
	for _, missing := range f.Missing {
		if missing.Holds == kernel.Attributes {
			words = append(words, missing.Reference)
		}
	}
	return words
}

// bearsOnAnswer lists the string attributes that a rule reads. The others, such as waves-per-eu, are the author's tuning.
func bearsOnAnswer(attribute string) bool {
	switch attribute {
	case "target-cpu", "uniform-work-group-size", "amdgpu-flat-work-group-size", "amdgpu-max-num-workgroups", "amdgpu-cluster-dims",
		"amdgpu-implicitarg-num-bytes", "amdgpu-calls", "amdgpu-stack-objects",
		"amdgpu-kernarg-preload-first-arg", "amdgpu-kernarg-preload-last-arg":
		return true
	}
	return strings.HasPrefix(attribute, "amdgpu-no-")
}

func (s *skeleton) attachments(f *kernel.Function) []string {
	var words []string
	if size := f.RequiredGroupSize; size != nil {
		words = append(words, fmt.Sprintf("%s !{i32 %d, i32 %d, i32 %d}", kernel.RequiredGroupSize, size[0], size[1], size[2]))
	}
	for _, column := range openCLColumns {
		values, isEmpty := make([]string, len(f.Params)), true
		for i := range f.Params {
			value := *column.field(s.openCL(f.Params[i].OpenCL))
			values[i], isEmpty = "!"+Quote(value), isEmpty && value == ""
		}
		if !isEmpty {
			words = append(words, column.name+" !{"+strings.Join(values, ", ")+"}")
		}
	}
	for _, missing := range f.Missing {
		if missing.Holds != kernel.Attributes && missing.Holds != kernel.ModuleFlags {
			words = append(words, missing.Holds+" "+missing.Reference)
		}
	}
	return words
}

func (s *skeleton) writeModuleMetadata(f *kernel.Function) {
	var nodes, flags []string
	number := 0
	node := func(format string, args ...any) string {
		for slices.ContainsFunc(f.Missing, func(m kernel.Missing) bool { return m.Reference == "!"+strconv.Itoa(number) }) {
			number++
		}
		name := "!" + strconv.Itoa(number)
		number, nodes = number+1, append(nodes, name+" = !{"+fmt.Sprintf(format, args...)+"}\n")
		return name
	}
	if s.module.CodeObject != 0 {
		flags = append(flags, node(`i32 1, !"amdhsa_code_object_version", i32 %d00`, s.module.CodeObject))
	}
	if f.Body != nil && f.Body.SanitizedLDS {
		s.need(ldsVariable)
		s.printf("\ndefine amdgpu_kernel void @sanitized() sanitize_address {\n  load volatile i8, ptr addrspace(3) @lds\n  ret void\n}\n")
		flags = append(flags, node(`i32 4, !"nosanitize_address", i32 1`))
	}
	for _, missing := range f.Missing {
		if missing.Holds == kernel.ModuleFlags {
			flags = append(flags, missing.Reference)
		}
	}
	if flags != nil {
		s.printf("%s = !{%s}\n", kernel.ModuleFlags, strings.Join(flags, ", "))
	}
	if s.module.Printf {
		s.printf("!llvm.printf.fmts = !{}\n")
	}
	if version := s.module.OpenCLVersion; version != nil {
		s.printf("!opencl.ocl.version = !{%s}\n", node("i32 %d, i32 %d", version[0], version[1]))
	}
	if s.module.Producer.Release != 0 {
		s.printf("!llvm.ident = !{%s}\n", node("!%s", Quote(spellIdent(s.module.Producer))))
	}
	s.out.WriteString(strings.Join(nodes, ""))
}
