package callable

import (
	"strconv"

	"kernmap/engine/layout"
)

// Value is one value that is in registers on entry.
type Value struct {
	layout.Register
	// Location spells the registers, down to bits.
	Location string `json:"location"`
	// Class is LLVM's register class: "SGPR_64", or "3 x SGPR_32" where no tuple is used.
	Class string `json:"class"`
	// FieldID is set for a preloaded argument of a kernel.
	FieldID string `json:"field_id,omitempty"`
	// Off says why a callable function does not get the value. Its slot is still where Location says.
	Off  string `json:"off,omitempty"`
	Note string `json:"note,omitempty"`
}

// MaskText spells the bits that the value takes in its register.
func (v Value) MaskText() string {
	if v.Mask == 0 {
		return "all"
	}
	return "0x" + strconv.FormatUint(uint64(v.Mask), 16)
}

// Remark words what is special about the value, if anything.
func (v Value) Remark() string {
	if v.Off != "" {
		return "Not passed. " + v.Off
	}
	return v.Note
}

func newValue(r layout.Register) Value {
	class := "SGPR_"
	switch r.File {
	case "v":
		class = "VGPR_"
	case "ttmp":
		class = "TTMP_"
	}
	return Value{Register: r, Location: r.String(), Class: class + strconv.Itoa(32*r.Count)}
}

// KernelValues lists what the launch puts in a kernel's registers: SGPRs in order, then TTMPs and VGPRs.
func KernelValues(l *layout.Layout) []Value {
	values := make([]Value, 0, len(l.UserSGPRs)+l.Preload.Length+len(l.SystemSGPRs)+len(l.TTMPs)+len(l.VGPRs))
	for _, register := range l.UserSGPRs {
		if register.Name != layout.UnusedSGPRs {
			values = append(values, newValue(register))
		}
	}
	for i := 0; i < len(l.Fields) && l.Fields[i].Offset < l.Preload.End(); i++ {
		if f := &l.Fields[i]; len(f.SGPRs) > 0 && (f.Preloaded() || f.Preloading.Cause == layout.HalfPreloaded) {
			values = append(values, preloadedField(f))
		}
	}
	for _, registers := range [...][]layout.Register{l.SystemSGPRs, l.TTMPs, l.VGPRs} {
		for _, register := range registers {
			value := newValue(register)
			if register.Maybe {
				value.Note = "Only if code generation turns scratch on."
			}
			values = append(values, value)
		}
	}
	return values
}

func preloadedField(f *layout.Field) Value {
	register := layout.Register{Name: f.Label, File: "s", First: f.SGPRs[0], Count: len(f.SGPRs)}
	if register.Count == 1 && f.Size < 4 && f.Preloaded() {
		register.Mask = (1<<(8*f.Size) - 1) << (8 * (f.Offset % 4))
	}
	value := newValue(register)
	value.Location, value.FieldID = f.Location, f.ID
	// Instruction selection makes a tuple only of an aligned pair that holds one value.
	isOneValue := f.Class != layout.Aggregate && f.ElementSize != 1
	isTuple := register.Count == 2 && register.First%2 == 0 && isOneValue
	if register.Count > 1 && !isTuple {
		value.Class = strconv.Itoa(register.Count) + " x SGPR_32"
	}
	if !f.Preloaded() {
		value.Note = "Only a part of it is preloaded."
	}
	return value
}
