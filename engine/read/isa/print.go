package isa

import (
	"strconv"
	"sync"
)

// AppendText spells Insts[i]: as it was written, or for a binary as far as the model knows it.
func (p *Program) AppendText(text []byte, i int) []byte {
	if !p.Binary {
		return append(text, p.texts[i]...)
	}
	in := &p.Insts[i]
	if in.Op == Unknown {
		return appendHex(append(text, ".long "...), int64(uint32(in.literal)))
	}
	text = append(text, in.Name()...)
	if in.Flags&dpp != 0 {
		text = append(text, "_dpp"...)
	} else if in.Flags&sdwa != 0 {
		text = append(text, "_sdwa"...)
	}
	if in.Op.HasTarget() {
		return p.appendLabel(append(text, ' '), in.Target)
	}
	for n, o := range in.Operands() {
		if n > 0 {
			text = append(text, ',')
		}
		text = p.appendOperand(append(text, ' '), in, o)
	}
	if in.Offset != 0 {
		text = strconv.AppendInt(append(text, " offset:"...), int64(in.Offset), 10)
	}
	if in.Flags&Scaled != 0 {
		text = append(text, " scale_offset"...)
	}
	return text
}

func (p *Program) appendLabel(text []byte, target int32) []byte {
	if target == NoTarget {
		return append(text, ".Lelsewhere"...)
	}
	return strconv.AppendUint(append(text, ".L"...), p.Base+uint64(p.Insts[target].Address), 16)
}

func appendHex(text []byte, n int64) []byte {
	if n < 0 {
		text, n = append(text, '-'), -n
	}
	return strconv.AppendInt(append(text, "0x"...), n, 16)
}

// floats are the inline constants from firstFloat on.
var floats = [...]string{"0.5", "-0.5", "1.0", "-1.0", "2.0", "-2.0", "4.0", "-4.0", "0.15915494"}

const firstFloat Register = 240

func (p *Program) appendOperand(text []byte, in *Inst, o Operand) []byte {
	// From gfx10, the registers that had names before are plain SGPRs.
	const firstNamed = 102
	hadName := o.First >= firstNamed && o.First.IsSGPR() && o.Count <= 2
	isNamed := hadName && p.generation < 10
	if o.Count > 0 && !isNamed {
		if spelled := o.appendNumbered(text); spelled != nil {
			return spelled
		}
	}
	if spelled := o.appendSpecial(text); spelled != nil {
		return spelled
	}
	n, isInteger := in.Constant(o)
	switch {
	case o.First == literal && in.Op == ScalarLoad:
		return appendHex(text, int64(n))
	case o.First == literal:
		return appendHex(text, int64(uint32(n)))
	case isInteger:
		return strconv.AppendInt(text, int64(n), 10)
	case o.First >= firstFloat && o.First < firstFloat+Register(len(floats)):
		return append(text, floats[o.First-firstFloat]...)
	}
	return append(text, "..."...)
}

var sgprNames = sync.OnceValue(func() (names [VCC]string) {
	for r := range VCC {
		names[r] = Operand{First: r, Count: 1}.String()
	}
	return names
})

// Name spells one register.
func (r Register) Name() string {
	if r.IsSGPR() {
		return sgprNames()[r]
	}
	return Operand{First: r, Count: 1}.String()
}

// String spells a run of registers: "s4", "v[0:1]", "vcc".
func (o Operand) String() string {
	if spelled := o.appendNumbered(make([]byte, 0, 16)); spelled != nil {
		return string(spelled)
	}
	return string(o.appendSpecial(nil))
}

// appendNumbered gives nil unless the registers have numbers.
func (o Operand) appendNumbered(text []byte) []byte {
	for _, file := range &files {
		if o.First < file.first || o.First >= file.end {
			continue
		}
		text = append(text, file.name...)
		first := int64(o.First - file.first)
		if o.Count > 1 {
			text = strconv.AppendInt(append(text, '['), first, 10)
			return append(strconv.AppendInt(append(text, ':'), first+int64(o.Count)-1, 10), ']')
		}
		text = strconv.AppendInt(text, first, 10)
		if o.half != 0 {
			text = append(text, '.', o.half)
		}
		return text
	}
	return nil
}

// appendSpecial gives nil unless the registers have a name.
func (o Operand) appendSpecial(text []byte) []byte {
	for _, special := range &specials {
		switch {
		case o.First == special.First && o.Count >= special.Count:
			return append(text, special.name...)
		case o.First == special.First:
			return append(append(text, special.name...), "_lo"...)
		case o.First == special.First+1 && special.Count == 2:
			return append(append(text, special.name...), "_hi"...)
		}
	}
	return nil
}
