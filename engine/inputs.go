package engine

import (
	"fmt"
	"strconv"

	"kernmap/engine/diag"
	"kernmap/engine/hidden"
	"kernmap/engine/layout"
	"kernmap/engine/predict/abi"
	"kernmap/engine/predict/infer"
	"kernmap/engine/target"
)

// Input is an enabled register or optional hidden field: what keeps it, and what removing it would free.
type Input struct {
	Name string `json:"name"`
	// Location is its registers, or its offset in the hidden block.
	Location string `json:"location"`
	// Attribute switches it off, where one can.
	Attribute string `json:"attribute,omitempty"`
	// Removable says that nothing but the lack of Attribute keeps it.
	Removable bool   `json:"removable"`
	KeptBy    string `json:"kept_by"`
	Line      int    `json:"line,omitempty"`
	Frees     string `json:"frees"`
	// FreesSGPRs and FreesBytes are the figures in Frees.
	FreesSGPRs int `json:"frees_sgprs,omitempty"`
	FreesBytes int `json:"frees_bytes,omitempty"`
}

// qualifyByUses adds what the kernel's uses say against its attributes, written or inferred.
func (s *scenario) qualifyByUses(l *layout.Layout) {
	needs := s.analysis.Needs(s.written)
	for input := range (needs.Contradicted & s.analysis.Inferable()).Each() {
		need := needs.Why(input)
		l.Notes = append(l.Notes, diag.Warnf(diag.AttributeContradicted, "the kernel %s, although it has %q; llc trusts the attribute, and the value is undefined",
			need.What, input.Attribute()).At(diag.Span{Line: need.Line}).Try("Remove the attribute."))
	}
	if !s.target.Infer {
		return
	}
	for input := range (needs.Inputs &^ s.written.Without).Each() {
		if need := needs.Why(input); need.Uncertain {
			cause := "Inference is not certain: " + spellNeed(need) + " Shown as if it keeps the inputs."
			for _, topic := range []layout.Topic{layout.TopicRegisters, layout.TopicHidden} {
				l.AddDoubt(layout.Doubt{Topic: topic, Certainty: layout.Undetermined, Cause: cause, Line: need.Line})
			}
			return
		}
	}
}

func spellNeed(need infer.Need) string {
	switch {
	case need.Via != "" && need.Origin != 0:
		return fmt.Sprintf("Line %d calls @%s, and line %d %s.", need.Line, need.Via, need.Origin, need.What)
	case need.Via != "":
		return fmt.Sprintf("The call on line %d %s.", need.Line, need.What)
	case need.Line != 0:
		return fmt.Sprintf("Line %d %s.", need.Line, need.What)
	}
	return "The code " + need.What + "."
}

// inputs explains each enabled user SGPR, optional workgroup id and optional hidden field.
func (s *scenario) inputs() []Input {
	l := s.prediction.Layout
	var inputs []Input
	for _, user := range &layout.UserInputs {
		if register, enabled := l.UserSGPR(user.Name); enabled {
			inputs = append(inputs, s.userInput(user, register))
		}
	}
	for axis := 1; axis < 3; axis++ {
		for _, register := range l.SystemSGPRs {
			if register.Name == layout.WorkgroupTTMP(axis).Name {
				input := s.switchedInput(register.Name, register.String(), (target.WorkgroupIDX|target.ClusterIDX)<<axis)
				input.Frees, input.FreesSGPRs = "1 system SGPR.", 1
				inputs = append(inputs, input)
			}
		}
	}
	if l.Segment.HiddenSize == 0 {
		return inputs
	}
	block := s.switchedInput("hidden block", "bytes "+strconv.Itoa(l.Segment.HiddenBase)+" on", target.ImplicitArgPtr)
	block.FreesBytes = max(0, l.Segment.Size-layout.AlignUp(l.Segment.ExplicitEnd, 4))
	block.Frees = diag.Count(block.FreesBytes, "byte") + " of the segment, with every hidden field."
	inputs = append(inputs, block)
	for _, slot := range hidden.Slots(s.target.CodeObject) {
		if (slot.Input != 0 || slot.Condition != hidden.Always) && l.Field(slot.Name) != nil {
			input := Input{Name: slot.Name, Location: "+" + strconv.Itoa(slot.Offset), KeptBy: "It is listed " + slot.ListedWhen() + "."}
			if slot.Input != 0 {
				input = s.switchedInput(input.Name, input.Location, slot.Input)
			}
			input.Name = hidden.Prefix + slot.Name
			input.Frees = "No bytes, since offsets never move, but the runtime need not set it up."
			inputs = append(inputs, input)
		}
	}
	return inputs
}

func (s *scenario) userInput(user layout.UserInput, register layout.Register) Input {
	input := Input{Name: user.Name, Location: register.String()}
	switch t := s.target; {
	case user.Name == layout.KernargSegmentPtr:
		input.KeptBy = "The kernel has arguments or a hidden block."
	case user.Input == 0:
		input.KeptBy = t.GPU.Name + " reaches scratch through this descriptor, whether or not the kernel has any."
	case user.Input == target.FlatScratchInit && t.GPU.UsesFlatScratch():
		input.KeptBy = "The target feature enable-flat-scratch."
	case user.Input == target.FlatScratchInit && !t.Release.Has(target.FlatScratchInitByAttribute):
		input.KeptBy = fmt.Sprintf("The kernel has a call or an alloca, which is what LLVM %d goes by.", t.Release.Version)
	default:
		input = s.switchedInput(user.Name, input.Location, user.Input)
	}
	input.FreesSGPRs, input.Frees = user.SGPRs, diag.Count(user.SGPRs, "user SGPR")
	if preload := s.prediction.Layout.Preload; input.Attribute != "" && preload.Stop.Cause == layout.OverBudget {
		without := *s.function
		without.Without |= user.Input
		if other, err := abi.Predict(s.module, &without, s.target); err == nil && other.Layout.Preload.Length > preload.Length {
			input.Frees += ", so that " + diag.Count(other.Layout.Preload.Length-preload.Length, "more dword") + " would be preloaded"
		}
	}
	input.Frees += "."
	return input
}

// switchedInput finds what keeps an input that is off only when all of the switches are set.
func (s *scenario) switchedInput(name, location string, switches target.Input) Input {
	needs := s.analysis.Needs(s.written)
	input := Input{Name: name, Location: location}
	missing := ""
	for one := range (switches & s.analysis.Inferable() &^ s.function.Without).Each() {
		if input.Attribute == "" {
			input.Attribute = one.Attribute()
		} else {
			missing += " and "
		}
		missing += strconv.Quote(one.Attribute())
		if needs.Inputs.Has(one) {
			input.KeptBy, input.Line = spellNeed(needs.Why(one)), needs.Why(one).Line
			return input
		}
	}
	input.Removable, input.KeptBy = true, "Nothing uses it, but the kernel lacks "+missing+"."
	return input
}
