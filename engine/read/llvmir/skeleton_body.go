package llvmir

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/irtype"
	"kernmap/engine/kernel"
	"kernmap/engine/target"
)

const (
	ldsVariable        = "@lds = addrspace(3) global i8 poison"
	dynamicLDSVariable = "@dynamic.lds = external addrspace(3) global [0 x i8]"
	constantPointer    = "ptr addrspace(4)"
)

// value writes an instruction with a result, under a name that no parameter is likely to have.
func (s *skeleton) value(format string, args ...any) string {
	s.values++
	name := "%.use" + strconv.Itoa(s.values)
	s.printf("  %s = %s\n", name, fmt.Sprintf(format, args...))
	return name
}

func (s *skeleton) keep(spelling, value string) {
	s.printf("  store volatile %s %s, ptr addrspace(1) null\n", spelling, value)
}

// choose writes selects that give any one of the values.
func (s *skeleton) choose(spelling string, values []string) string {
	chosen := values[0]
	for _, other := range values[1:] {
		chosen = s.value("select i1 poison, %s %s, %[1]s %[3]s", spelling, chosen, other)
	}
	return chosen
}

func (s *skeleton) writeBody(f *kernel.Function) {
	body := f.Body
	s.writeAllocas(body)
	s.writeCalls(body, kernel.Stays)
	if body.PrivateCast != 0 {
		s.value("addrspacecast ptr addrspace(5) poison to ptr")
	}
	if body.LocalCast != 0 {
		s.value("addrspacecast ptr addrspace(3) poison to ptr")
	}
	if body.LDS != 0 || body.SanitizedLDS {
		s.need(ldsVariable)
		s.value("load volatile i8, ptr addrspace(3) @lds")
	}
	if body.CalleeDynamicLDS && f.IsKernel() {
		s.writeDynamicLDS(kernel.Stays)
	} else if body.DynamicLDS != 0 {
		s.writeDynamicLDS(body.DynamicLDSFate)
	}
	s.writeBranches(body)
}

func (s *skeleton) writeDynamicLDS(fate kernel.Fate) {
	s.need(dynamicLDSVariable)
	switch loaded := s.value("load i8, ptr addrspace(3) @dynamic.lds"); fate {
	case kernel.Stays:
		s.keep("i8", loaded)
	case kernel.MayGo:
		s.keep("i8", s.value("and i8 %s, 0", loaded))
	}
}

// writeBranches ends a body with a block for the calls that llc may remove, and one for those that it does.
func (s *skeleton) writeBranches(body *kernel.Body) {
	switch {
	case body.IndirectFate != kernel.Stays || slices.ContainsFunc(body.Calls, func(call kernel.Call) bool { return call.Fate != kernel.Stays }):
		s.printf("  br i1 %s, label %%.may.go, label %%.next\n.may.go:\n", s.value("icmp eq i8 0, 1"))
		s.writeCalls(body, kernel.MayGo)
		s.printf("  br label %%.next\n.goes:\n")
		s.writeCalls(body, kernel.Goes)
		fallthrough
	case body.Branches:
		s.printf("  br label %%.next\n.next:\n")
	}
}

// writeAllocas keeps one that stays on the stack, and the smallest of those that may not.
func (s *skeleton) writeAllocas(body *kernel.Body) {
	var smallest *kernel.Alloca
	stays := false
	for i := range body.Allocas {
		alloca := &body.Allocas[i]
		stays = stays || alloca.Stays
		if !alloca.Stays && (smallest == nil || alloca.Bytes < smallest.Bytes) {
			smallest = alloca
		}
	}
	if stays {
		s.printf("  store volatile i8 0, ptr addrspace(5) %s\n", s.value("alloca i8, addrspace(5)"))
	}
	if smallest != nil {
		s.value("alloca [%d x i8], addrspace(5)", s.roundedForLDS(smallest.Bytes))
	}
}

// roundedForLDS hides the size of a stack object. All that matters is on which GPUs a copy for each work-item fits in LDS.
func (s *skeleton) roundedForLDS(bytes int) int {
	const fitsNowhere = 1 << 20
	rounded := fitsNowhere
	for _, gpu := range target.GPUs {
		if room := gpu.MaxLDS() / max(1, s.workItems); bytes <= room {
			rounded = min(rounded, room)
		}
	}
	return rounded
}

// writeCalls writes the calls of one fate.
func (s *skeleton) writeCalls(body *kernel.Body, fate kernel.Fate) {
	var unknown []string
	for _, call := range body.Calls {
		base, isBase := baseOf(call.Name)
		switch {
		case call.Fate != fate:
		case isBase:
			s.writeLoads(body, base, s.value("call %s @%s()", constantPointer, call.Name))
		case s.release.KnowsIntrinsic(call.Name):
			s.writeIntrinsic(call.Name)
		case call.NoFormat:
			s.need("declare i32 @printf(" + constantPointer + ", ...)")
			s.value("call i32 (%s, ...) @printf(%[1]s null)", constantPointer)
		case strings.HasPrefix(call.Name, "llvm."):
			unknown = append(unknown, "llvm.amdgcn.unknown")
		case call.Callee == nil:
			unknown = append(unknown, "undeclared")
		default:
			if call.Callee.Name != call.Name {
				s.need("declare void @alias()")
				unknown = append(unknown, "alias")
			}
			// A call of the wrong type is how one stays although its callee is alwaysinline.
			if call.Callee.HasAttr("alwaysinline") && !call.Inlined {
				s.value("call i8 @%s()", s.name(call.Callee))
			} else {
				s.printf("  call void @%s()\n", s.name(call.Callee))
			}
		}
	}
	slices.Sort(unknown)
	for _, name := range slices.Compact(unknown) {
		s.printf("  call void @%s()\n", name)
	}
	if body.IndirectCall != 0 && body.IndirectFate == fate {
		s.writeIndirectCall(body)
	}
}

func (s *skeleton) writeIntrinsic(name string) {
	switch callee := Identifier(name); {
	case !s.matters(name):
	case name == "llvm.ubsantrap":
		s.printf("  call void @%s(i8 0)\n", callee)
	case strings.HasSuffix(name, "trap"):
		s.printf("  call void @%s()\n", callee)
	case strings.HasSuffix(name, ".ptr"):
		s.value("call %s @%s()", constantPointer, callee)
	case strings.HasSuffix(name, ".dispatch.id"):
		s.value("call i64 @%s()", callee)
	case strings.Contains(name, ".is."):
		s.value("call i1 @%s(ptr null)", callee)
	case strings.Contains(name, "addrspacecast"):
		s.value("call ptr @llvm.amdgcn.addrspacecast.nonnull.p0.p5(ptr addrspace(5) poison)")
	default:
		s.value("call i32 @%s()", callee)
	}
}

func (s *skeleton) writeIndirectCall(body *kernel.Body) {
	if body.IndirectTargets == nil {
		if body.NamesFunction {
			s.need("declare void @address.taken()")
			s.keep("ptr", "@address.taken")
		}
		s.printf("  call void %s()\n", s.value("load ptr, ptr addrspace(1) null"))
		return
	}
	names := make([]string, len(body.IndirectTargets))
	for i, call := range body.IndirectTargets {
		names[i] = "@" + s.name(call.Callee)
	}
	pointer := s.choose("ptr", append(names, names[0]))
	if body.TargetsViaStack {
		slot := s.value("alloca ptr, addrspace(5)")
		s.printf("  store ptr %s, ptr addrspace(5) %s\n", pointer, slot)
		pointer = s.value("load ptr, ptr addrspace(5) %s", slot)
	}
	s.printf("  call void %s()\n", pointer)
}

func (s *skeleton) writeLoads(body *kernel.Body, base kernel.Base, pointer string) {
	for i := range body.Loads {
		if load := &body.Loads[i]; load.Base == base {
			s.writeLoad(load, pointer)
		}
	}
	if base == kernel.ImplicitArgs && body.Escape != 0 {
		s.keep(constantPointer, pointer)
	}
	if base == kernel.ImplicitArgs && body.Handover != 0 {
		s.need("@handed.over = internal addrspace(1) global " + constantPointer + " null")
		s.printf("  store %s %s, ptr addrspace(1) @handed.over\n", constantPointer, pointer)
	}
}

func (s *skeleton) writeLoad(load *kernel.Load, base string) {
	move := func(from, by string) string {
		return s.value("getelementptr i8, %s %s, i64 %s", constantPointer, from, by)
	}
	address, space := base, constantPointer
	switch {
	case load.Variable && load.Choices == nil:
		address = move(base, "poison")
	case load.Variable:
		offsets := make([]string, len(load.Choices))
		for i, choice := range load.Choices {
			offsets[i] = strconv.Itoa(choice)
		}
		address = move(base, s.choose("i64", offsets))
	case load.Moves > 1:
		address = move(move(base, strconv.Itoa(load.Offset-1)), "1")
	case load.Steps > 0:
		address = move(base, strconv.Itoa(load.Offset))
	}
	if load.InCallee {
		s.passToReader(load, address)
		return
	}
	if load.Rerouted {
		address, space = s.value("addrspacecast %s %s to ptr", constantPointer, address), "ptr"
	}
	spelling, kind, bounds := s.spell(load.Type), "", ""
	if !load.Simple {
		kind = "volatile "
	}
	if load.Range != nil {
		bounds = fmt.Sprintf(", !range !{%s %d, %[1]s %[3]d}", irtype.Scalar(load.Type), load.Range.Low, load.Range.High)
	}
	switch loaded := s.value("load %s%s, %s %s%s", kind, spelling, space, address, bounds); {
	case load.Uses > 0 && load.Dead:
		s.value("freeze %s %s", spelling, loaded)
	case load.Uses > 0:
		s.keep(spelling, loaded)
	}
	if load.Steps > 0 && !load.LastUser && !load.Rerouted {
		move(address, "0")
	}
}

// passToReader writes a call of a function that only loads through its parameter.
func (s *skeleton) passToReader(load *kernel.Load, address string) {
	spelling := s.spell(load.Type)
	reader := Identifier("read." + spelling)
	s.need(fmt.Sprintf("define internal void @%s(%s %%p) {\n  load volatile %s, %[2]s %%p\n  ret void\n}", reader, constantPointer, spelling))
	s.printf("  call void @%s(%s %s)\n", reader, constantPointer, address)
}
