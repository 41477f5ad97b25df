package outline

import (
	"strconv"
	"strings"

	"kernmap/engine/read/paste"
	"kernmap/engine/target"
)

// readLoads lists the scalar loads of a diff's hunks. Lines that are left out can copy the kernarg pointer anywhere,
// so it passes over only those whose base the hunk has just loaded, with nothing but loads and waits since.
func readLoads(f *File, stretches []paste.Stretch) {
	for hunk, stretch := range stretches {
		f.hunk = hunk
		var loaded words
		for line := range strings.Lines(stretch.Text) {
			line = statementOf(line)
			if label, rest, _ := strings.Cut(line, " "); strings.HasSuffix(label, ":") {
				loaded, line = nil, rest // a branch can come here with any registers
			}
			mnemonic, rest, _ := strings.Cut(line, " ")
			operands := words(strings.Split(strings.ReplaceAll(rest, " ", ""), ","))
			suffix, isLoad := strings.CutPrefix(strings.ToLower(mnemonic), "s_load_")
			if isLoad && !loaded.has(operands.at(1)) {
				f.add(Declaration{Role: Load, Name: addressOf(operands[1:]), Text: line, Bytes: target.ScalarLoadSize(suffix)})
			}
			if isLoad {
				loaded = append(loaded, operands[0])
			} else if line != "" && !strings.HasPrefix(mnemonic, "s_wait") {
				loaded = nil
			}
		}
	}
}

// addressOf spells a base and an offset, with a number in one way.
func addressOf(operands words) string {
	if offset, err := strconv.ParseInt(operands.at(1), 0, 64); err == nil {
		return operands[0] + "," + strconv.FormatInt(offset, 10)
	}
	return strings.Join(operands, ",")
}
