package callable

import (
	"strconv"
	"strings"

	"github.com/llir/llvm/ir/types"

	"kernmap/engine/diag"
	"kernmap/engine/irtype"
	"kernmap/engine/kernel"
	"kernmap/engine/layout"
)

// Argument is where a parameter or the result travels: in registers, then on the stack.
type Argument struct {
	Name      string            `json:"name"`
	Type      string            `json:"type"`
	Registers []layout.Register `json:"registers,omitempty"`
	// StackOffset counts one lane's bytes from the stack pointer on entry.
	StackOffset int `json:"stack_offset,omitempty"`
	StackSize   int `json:"stack_size,omitempty"`
	// Location spells all of that: "v[29:30], stack +0 to +7".
	Location string `json:"location"`
	Note     string `json:"note,omitempty"`
}

const (
	argumentSGPRs = 30
	resultVGPRs   = 32
)

// placer hands out registers as CC_AMDGPU_Func does: each 32-bit part takes the lowest free one.
type placer struct {
	// pairs says that 16-bit vector elements share a register.
	pairs bool
	sizer irtype.Sizer
	// structs remembers part counts, so that types which share structs stay cheap.
	structs map[*types.StructType]int

	// owners holds, for each SGPR, the run of registers that it belongs to.
	owners       [argumentSGPRs]Run
	vgprs, stack int
}

func (p *placer) give(run Run) {
	for n := range run.Count {
		p.owners[run.First+n] = run
	}
}

func (p *placer) placeAll(abi *ABI, f *kernel.Function) error {
	abi.Arguments = make([]Argument, 0, len(f.Params))
	if f.Return != nil && !types.Void.Equal(f.Return) {
		if _, err := p.sizer.Measure(f.Return); err != nil {
			return diag.From(err).At(f.Span)
		}
		abi.Result = p.placeResult(f.Return)
	}
	for i := range f.Params {
		argument, err := p.placeParam(&f.Params[i])
		if err != nil {
			return diag.From(err).At(f.Params[i].Span)
		}
		abi.Arguments = append(abi.Arguments, argument)
	}
	if f.Variadic {
		rest := p.place("...", irtype.Ptr(irtype.Generic), false)
		rest.Note = "llc packs the variable arguments into a buffer and passes its address."
		abi.Arguments = append(abi.Arguments, rest)
	}
	return nil
}

// placeResult passes by address a result that CanLowerReturn refuses.
func (p *placer) placeResult(t types.Type) *Argument {
	result := Argument{Name: "(result)"}
	switch parts := p.parts(t); {
	case parts > resultVGPRs:
		result = p.place(result.Name, irtype.Ptr(irtype.Private), false)
		result.Note = "It is too large for v[0:31], so the caller passes the address to store it at, before the arguments."
	case parts > 0:
		result.Registers = []layout.Register{{Name: result.Name, File: "v", Count: parts}}
	}
	result.Type, result.Location = t.String(), result.spell()
	return &result
}

func (p *placer) placeParam(param *kernel.Param) (Argument, error) {
	name := param.Name
	if name == "" {
		name = "%" + strconv.Itoa(param.Number)
	}
	copied := param.ByValType
	if typed, ok := param.Type.(*types.PointerType); ok && copied == nil && param.Has(kernel.ByVal) {
		copied = typed.ElemType // old IR leaves the type out of byval
	}
	if copied == nil {
		if _, err := p.sizer.Measure(param.Type); err != nil {
			return Argument{}, err
		}
		return p.place(name, param.Type, param.Has(kernel.InReg)), nil
	}
	size, err := p.sizer.Measure(copied)
	if err != nil {
		return Argument{}, err
	}
	if param.Align > 0 {
		size.Align = param.Align
	}
	argument := Argument{Name: name, Type: "byval(" + copied.String() + ")", Note: "The caller copies it to the stack."}
	p.push(&argument, layout.AlignUp(max(size.Bytes, 4), 4), max(size.Align, 4))
	argument.Location = argument.spell()
	return argument, nil
}

func (p *placer) place(name string, t types.Type, inReg bool) Argument {
	argument, left := Argument{Name: name, Type: t.String()}, p.parts(t)
	for n := 0; inReg && left > 0 && n < argumentSGPRs; n++ {
		run := layout.Register{Name: name, File: "s", First: n}
		for ; left > 0 && n < argumentSGPRs && p.owners[n].Count == 0; n++ {
			run.Count, left = run.Count+1, left-1
		}
		if run.Count > 0 {
			p.give(Run{run, InRegValue})
			argument.Registers = append(argument.Registers, run)
		}
	}
	if inReg && left > 0 {
		argument.Note = "It is inreg, but s0 to s29 are used up."
	}
	if count := min(left, workItemVGPR-p.vgprs); count > 0 {
		argument.Registers = append(argument.Registers, layout.Register{Name: name, File: "v", First: p.vgprs, Count: count})
		p.vgprs, left = p.vgprs+count, left-count
	}
	if left > 0 {
		p.push(&argument, 4*left, 4)
	}
	argument.Location = argument.spell()
	return argument
}

func (p *placer) push(argument *Argument, size, align int) {
	argument.StackOffset, argument.StackSize = layout.AlignUp(p.stack, align), size
	p.stack = argument.StackOffset + size
}

// parts counts the 32-bit registers of a measured type, as getNumRegistersForCallingConv does.
// Padding takes none, and small values share none, except that 16-bit vector elements go in pairs.
func (p *placer) parts(t types.Type) int {
	switch t := t.(type) {
	case *types.StructType:
		total, known := p.structs[t]
		if known {
			return total
		}
		for _, field := range t.Fields {
			total += p.parts(field)
		}
		if p.structs == nil {
			p.structs = map[*types.StructType]int{}
		}
		p.structs[t] = total
		return total
	case *types.ArrayType:
		return int(t.Len) * p.parts(t.ElemType)
	case *types.VectorType:
		if p.sizer.Known(t.ElemType).Bits == 16 && p.pairs {
			return int(t.Len+1) / 2
		}
		return int(t.Len) * p.parts(t.ElemType)
	}
	return (p.sizer.Known(t).Bits + 31) / 32
}

func (a *Argument) spell() string {
	places := make([]string, 0, len(a.Registers)+1)
	for _, register := range a.Registers {
		places = append(places, register.String())
	}
	if a.StackSize > 0 {
		places = append(places, "stack +"+strconv.Itoa(a.StackOffset)+" to +"+strconv.Itoa(a.StackOffset+a.StackSize-1))
	}
	if len(places) == 0 {
		return "nowhere: it has no bytes"
	}
	return strings.Join(places, ", ")
}

// strip tiles the fixed SGPRs, and those after them that hold arguments.
func (p *placer) strip() []Run {
	var runs []Run
	for n := 0; n < fixedSGPRs || n < argumentSGPRs && p.owners[n].Count > 0; n += runs[len(runs)-1].Count {
		run := p.owners[n]
		if run.Count == 0 {
			run = Run{layout.Register{Name: layout.UnusedSGPRs, File: "s", First: n}, Free}
			for n+run.Count < fixedSGPRs && p.owners[n+run.Count].Count == 0 {
				run.Count++
			}
		}
		runs = append(runs, run)
	}
	return runs
}
