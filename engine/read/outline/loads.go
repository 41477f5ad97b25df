package outline

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/read/paste"
	"kernmap/engine/target"
)

// readLoads lists the scalar loads of a diff's hunks. Lines that are left out can copy the kernarg pointer anywhere,
// so it passes over only those whose base the hunk itself fills with something else.
func readLoads(f *File, stretches []paste.Stretch) {
	for hunk, stretch := range stretches {
		f.hunk = hunk
		var others otherPointers
		for line := range strings.Lines(stretch.Text) {
			line = statementOf(line)
			if label, rest, _ := strings.Cut(line, " "); strings.HasSuffix(label, ":") {
				others, line = nil, rest // a branch can come here with any registers
			}
			mnemonic, rest, _ := strings.Cut(line, " ")
			mnemonic = strings.ToLower(mnemonic)
			operands := strings.Split(strings.ReplaceAll(rest, " ", ""), ",")
			suffix, isLoad := strings.CutPrefix(mnemonic, "s_load_")
			if isLoad && !others.has(words(operands).at(1)) {
				f.add(Declaration{Role: Load, Name: addressOf(operands[1:]), Text: line, Bytes: target.ScalarLoadSize(suffix)})
			}
			others = others.after(mnemonic, operands)
		}
	}
}

// addressOf spells a base and an offset, with a number in one way.
func addressOf(operands []string) string {
	if offset, err := strconv.ParseInt(words(operands).at(1), 0, 64); err == nil {
		return operands[0] + "," + strconv.FormatInt(offset, 10)
	}
	return strings.Join(operands, ",")
}

// otherPointers lists the SGPRs that are seen to hold something other than the kernarg pointer.
type otherPointers []int

func (o otherPointers) has(operand string) bool {
	first, last, ok := sgprsOf(operand)
	return ok && slices.Contains(o, first) && slices.Contains(o, last)
}

// after follows one statement.
func (o otherPointers) after(mnemonic string, operands []string) otherPointers {
	const sgprs = 128
	first, last, ok := sgprsOf(operands[0])
	switch {
	case ok && (strings.HasPrefix(mnemonic, "s_load_") || strings.HasPrefix(mnemonic, "s_getpc_")):
		for n := first; n <= min(last, sgprs); n++ {
			if !slices.Contains(o, n) {
				o = append(o, n)
			}
		}
	case ok && strings.HasPrefix(mnemonic, "s_add") && len(operands) == 3 && o.isOffset(operands):
	case ok:
		o = slices.DeleteFunc(o, func(n int) bool { return first <= n && n <= last })
	case strings.HasPrefix(operands[0], "s"), mnemonic != "" && !strings.Contains(mnemonic, "_"):
		return nil // a named register or a macro can be any
	}
	return o
}

// isOffset recognises an addition to a register of what is no register that could hold the kernarg pointer.
func (o otherPointers) isOffset(operands []string) bool {
	return operands[1] == operands[0] && (!strings.HasPrefix(operands[2], "s") || o.has(operands[2]))
}

// sgprsOf reads s4 or s[4:5].
func sgprsOf(operand string) (first, last int, ok bool) {
	if _, err := fmt.Sscanf(operand, "s[%d:%d]", &first, &last); err == nil {
		return first, last, first >= 0
	}
	digits, isSGPR := strings.CutPrefix(operand, "s")
	first, err := strconv.Atoi(digits)
	return first, first, isSGPR && err == nil && first >= 0
}
