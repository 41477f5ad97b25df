package main

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// slot says where an operand is encoded. Its kind names a constant of the decoder.
type slot struct {
	kind string
	bits
	// count is the registers that it takes, or 0 for a lane mask, which the wave size decides.
	count int
}

// form is what one key of a format means.
type form struct {
	name  string
	slots []slot
}

// sample is an encoding that llvm-mc takes.
type sample struct {
	key      int
	encoding encoding
	reading
}

func (f *format) keyBits() int {
	n := min(f.off.width, 1)
	for _, b := range f.key {
		n += b.width
	}
	return n
}

func (f *format) encode(key int, preset []setting) encoding {
	prefix, _ := strconv.ParseUint(f.prefix, 2, 32)
	e := encoding{uint32(prefix) << (32 - len(f.prefix))}.with(preset...)
	for _, b := range f.key {
		e, key = e.with(setting{b, uint32(key)}), key>>b.width
	}
	if key != 0 {
		e = e.with(f.off)
	}
	return e
}

// learn adds the forms that one GPU has and the table lacks. owns tells the format's encodings from those of others.
func learn(tool, cpu string, f *format, owns func(encoding) bool, forms map[int]form) {
	mc := disassembler{tool: tool, cpu: cpu}
	if cpu >= "gfx11" && cpu < "gfx2" {
		mc.features = "+real-true16"
	}
	samples := findSamples(mc, f, func(key int) bool { return forms[key].name == "" && owns(f.encode(key, nil)) })
	encodings := make([]encoding, len(samples))
	for i, s := range samples {
		encodings[i] = s.encoding
		forms[s.key] = form{s.name, fixedSlots(s.operands)}
	}
	for _, field := range f.fields {
		for _, value := range probeValues(field) {
			changed := make([]encoding, len(samples))
			for i, e := range encodings {
				changed[i] = e.with(setting{field, value})
			}
			for i, r := range mc.read(f, changed) {
				samples[i].attribute(r, setting{field, value}, forms[samples[i].key].slots)
			}
		}
	}
	if strings.HasPrefix(cpu, "gfx1") && !strings.HasPrefix(cpu, "gfx125") {
		mc.features = strings.TrimPrefix(mc.features+",+wavefrontsize64", ",")
		for i, r := range mc.read(f, encodings) {
			samples[i].markMasks(r, forms[samples[i].key].slots)
		}
	}
}

func findSamples(mc disassembler, f *format, wanted func(key int) bool) []sample {
	var keys []int
	for key := range 1 << f.keyBits() {
		if wanted(key) {
			keys = append(keys, key)
		}
	}
	presets := f.presets
	if presets == nil {
		presets = [][]setting{nil}
	}
	var encodings []encoding
	for _, key := range keys {
		for _, preset := range presets {
			encodings = append(encodings, f.encode(key, preset))
		}
	}
	var samples []sample
	for i, r := range mc.read(f, encodings) {
		key := keys[i/len(presets)]
		if isNew := len(samples) == 0 || samples[len(samples)-1].key != key; isNew && r.name != "" {
			samples = append(samples, sample{key, encodings[i], r})
		}
	}
	return samples
}

// probe is a register number that every alignment allows.
const probe, highHalf = 16, 128

func probeValues(field bits) []uint32 {
	switch field.width {
	case 9:
		return []uint32{probe, firstVGPR + probe, firstVGPR + highHalf + probe}
	case 8:
		return []uint32{probe, highHalf + probe}
	}
	return []uint32{probe}
}

// fixedSlots describes operands as if no field changed them.
func fixedSlots(operands []string) []slot {
	slots := make([]slot, len(operands))
	for i, operand := range operands {
		switch operand {
		case "vcc":
			slots[i] = slot{kind: "vccSlot", count: 2}
		case "vcc_lo":
			slots[i] = slot{kind: "vccSlot", count: 1}
		case "off":
			slots[i].kind = "offSlot"
		case fmt.Sprintf("%#x", filler), fmt.Sprintf("%#x", filler&0xffff):
			slots[i].kind = "literalSlot"
		case fmt.Sprintf("%#x%[1]x", filler):
			slots[i].kind = "literal64Slot"
		default:
			slots[i].kind = "otherSlot"
		}
	}
	return slots
}

var register = regexp.MustCompile(`^([sva])\[?(\d+)(?::(\d+)\])?(\.[lh])?$`)

// attribute finds the operand that a field has changed, and how the field names its registers.
func (s *sample) attribute(changed reading, field setting, slots []slot) {
	if changed.name != s.name || len(changed.operands) != len(s.operands) {
		return
	}
	for i, operand := range changed.operands {
		if operand == s.operands[i] || slots[i].kind == "offSlot" {
			continue
		}
		found := register.FindStringSubmatch(operand)
		if found == nil {
			if field.width == 16 {
				slots[i] = slot{kind: "immediateSlot", bits: field.bits}
			}
			continue
		}
		first, _ := strconv.Atoi(found[2])
		last, _ := strconv.Atoi(cmp.Or(found[3], found[2]))
		if kind := slotKind(found[1]+found[4], first, field); kind != "" {
			slots[i] = slot{kind, field.bits, last - first + 1}
		}
	}
}

func slotKind(file string, first int, field setting) string {
	isSource := field.width == 9
	switch {
	case first < probe:
		return "" // the field holds modifiers here
	case file == "v.h" && isSource:
		return "halfSourceSlot"
	case file == "v.h":
		return "halfSlot"
	case field.value&highHalf != 0:
		return ""
	case file == "a" && isSource:
		return "accSourceSlot"
	case file == "a":
		return "accSlot"
	case isSource || file == "s" && first == probe:
		return "sourceSlot"
	case file == "s" && first == 2*probe:
		return "pairSlot"
	case file == "s":
		return "quadSlot"
	case first == probe:
		return "vectorSlot"
	}
	return "dualSlot"
}

// markMasks finds the scalar operands that are wider in wave64.
func (s *sample) markMasks(wave64 reading, slots []slot) {
	if len(wave64.operands) != len(s.operands) {
		return
	}
	for i, operand := range wave64.operands {
		if operand != s.operands[i] && (operand == "vcc" || operand[0] == 's') {
			slots[i].count = 0
		}
	}
}
