// Package lower shows a kernel's entry after amdgpu-lower-kernel-arguments and the
// preloading before it: the new signature, and the loads that replace the arguments.
package lower

import (
	"strconv"
	"strings"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"kernmap/engine/irtype"
	"kernmap/engine/kernel"
	"kernmap/engine/layout"
	"kernmap/engine/predict/abi"
	"kernmap/engine/read/llvmir"
	"kernmap/engine/target"
)

// View is the lowered entry of one kernel.
type View struct {
	// IR is a module that holds the kernel without its own body.
	IR string `json:"ir"`
	// Arguments matches the new signature.
	Arguments []Argument `json:"arguments"`
	Notes     []string   `json:"notes,omitempty"`
}

// Treatment is what the pass does with a parameter.
type Treatment string

// Treatments that replace the parameter.
const (
	Loaded    Treatment = "load"
	Extracted Treatment = "sub_dword_load"
	Widened   Treatment = "widened_vector"
	Addressed Treatment = "byref"
)

// Treatments that leave it alone.
const (
	Unused      Treatment = "unused"
	Preloaded   Treatment = "preloaded"
	LeftInReg   Treatment = "inreg"
	NoAlias     Treatment = "noalias"
	OldLDS      Treatment = "lds_pointer"
	Appended    Treatment = "hidden"
	PassSkipped Treatment = "pass_skipped"
)

// Argument is the fate of one parameter.
type Argument struct {
	FieldID string `json:"field_id,omitempty"`
	// Name and Value are as IR spells them. Value replaces Name in the body, and is empty where nothing does.
	Name      string    `json:"name"`
	Value     string    `json:"value,omitempty"`
	Treatment Treatment `json:"treatment"`
	Text      string    `json:"text"`
}

// lowerer holds one kernel while its entry is built.
type lowerer struct {
	*abi.Prediction
	function *kernel.Function
	target   target.Target
	sizer    irtype.Sizer
	names    namer
	types    typeTable

	params []*ir.Param
	// segment is the call that gives the kernarg pointer, or nil where the pass does nothing.
	segment      *ir.InstCall
	instructions []ir.Instruction
	view         View
}

// Lower builds the entry of a kernel that has been laid out.
func Lower(f *kernel.Function, t target.Target, prediction *abi.Prediction) *View {
	b := &lowerer{Prediction: prediction, function: f, target: t, sizer: abi.SizerFor(t)}
	b.view.Arguments = make([]Argument, len(b.Params))
	b.buildSignature()
	if skipped := b.whySkipped(); skipped == "" {
		b.callSegmentPointer()
	} else {
		b.note(skipped)
	}
	for i, param := range b.params {
		argument := &b.view.Arguments[i]
		argument.Name = spell(param.Ident())
		if i < len(f.Params) && !f.Params[i].Has(kernel.HiddenArgument) {
			argument.FieldID = layout.ArgumentID(i)
		} else if field := b.Layout.Field(strings.TrimPrefix(param.LocalName, hiddenPrefix)); field != nil {
			argument.FieldID = field.ID
		}
		argument.Treatment, argument.Text = b.whyLeft(i)
		if argument.Treatment == "" {
			var replacement value.Value
			replacement, argument.Treatment, argument.Text = b.replace(i)
			argument.Value = spell(replacement.Ident())
		}
	}
	b.view.IR = b.print()
	if b.bodyIsCut() && b.segment != nil {
		b.note("The text does not hold the whole body as IR, so every argument is taken as used. An unused one gets no load.")
	}
	if b.types.omitted {
		b.note("Only the first " + strconv.Itoa(maxDefinitions) + " named types are defined here.")
	}
	return new(b.view)
}

func (b *lowerer) note(text string) { b.view.Notes = append(b.view.Notes, text) }

func (b *lowerer) whySkipped() string {
	switch {
	case b.function.Convention != kernel.AMDGPUKernel:
		return "The pass runs only on amdgpu_kernel. Instruction selection loads a spir_kernel's arguments."
	case len(b.params) == 0:
		return "The kernel has no parameters, so the pass does nothing."
	case b.LoadSegmentSize == 0:
		return "The segment is empty, so the pass does nothing."
	}
	return ""
}

// whyLeft gives the reason why a parameter stays as it is, or "" for one that is replaced.
func (b *lowerer) whyLeft(i int) (Treatment, string) {
	if n := i - len(b.function.Params); n >= 0 {
		for _, index := range b.Replaced {
			if load := &b.function.Body.Loads[index]; load.Offset == b.Appended[n].Offset {
				return Appended, "Appended for preloading. It replaces the load on line " + strconv.Itoa(load.Line) + "."
			}
		}
		return Appended, "Appended for preloading, which has no holes."
	}
	param, planned := &b.function.Params[i], &b.Params[i]
	switch {
	case b.segment == nil:
		return PassSkipped, "Left alone: the pass does nothing here."
	case planned.Kept && planned.Whole:
		return Preloaded, "Left alone: it is preloaded, and the code reads its registers."
	case planned.Kept:
		return LeftInReg, "Left alone: it is inreg. It is not preloaded whole, so instruction selection loads what is missing."
	case len(param.UsedOn) == 0 && !b.bodyIsCut():
		return Unused, "Left alone: nothing uses it."
	case planned.NeedsKnownBits:
		return OldLDS, "Left alone: this GPU folds LDS offsets only when it knows an address's high bits, which a load cannot say."
	case planned.KeepsNoAlias:
		return NoAlias, "Left alone: a load cannot carry noalias. Instruction selection fetches it."
	}
	return "", ""
}

func (b *lowerer) bodyIsCut() bool { return b.function.Body == nil || b.function.Body.Cut }

func (b *lowerer) print() string {
	var out strings.Builder
	for _, named := range b.types.definitions {
		out.WriteString(named.String() + " = type " + named.LLString() + "\n")
	}
	if len(b.types.definitions) > 0 {
		out.WriteByte('\n')
	}
	convention := "amdgpu_kernel"
	if b.function.Convention == kernel.SPIRKernel {
		convention = "spir_kernel"
	}
	out.WriteString("define " + convention + " void @" + llvmir.Identifier(b.function.Name) + "(")
	for i, param := range b.params {
		if i > 0 {
			out.WriteByte(',')
		}
		out.WriteString("\n    " + param.LLString())
	}
	out.WriteString(") {\n")
	for _, instruction := range b.instructions {
		out.WriteString("  " + instruction.LLString() + "\n")
	}
	out.WriteString("  ; the kernel's own body follows\n  ret void\n}\n")
	if b.segment != nil {
		out.WriteString("\ndeclare " + b.segment.Typ.String() + " " + b.segment.Callee.Ident() + "()\n")
	}
	return spell(out.String())
}
