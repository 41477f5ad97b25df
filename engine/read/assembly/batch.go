package assembly

import (
	"bytes"
	"slices"

	"kernmap/engine/read/stated"
)

// batchBytes is about how much YAML is parsed at once. Its tree takes thirty times as much.
const batchBytes = 64 << 10

// takeBatches cuts runs of whole kernels out of a long block, each a list of its own. The last kernels stay.
func (b *metadataBlock) takeBatches() (batches []*metadataBlock) {
	type cut struct{ at, line int }
	var cuts []cut
	var here cut
	inList, itemIndent := false, -1
	for line := range bytes.Lines(b.yaml) {
		text := bytes.TrimLeft(line, " ")
		indent := len(line) - len(text)
		isItem := bytes.HasPrefix(text, []byte("- "))
		switch {
		case !inList:
			inList = string(bytes.TrimSpace(text)) == stated.KernelsKey+":"
		case len(cuts) == 0 && !isItem:
			return nil
		case isItem && (len(cuts) == 0 || indent == itemIndent && here.at-cuts[len(cuts)-1].at > batchBytes):
			itemIndent, cuts = indent, append(cuts, here)
		}
		if len(cuts) > 0 && indent <= itemIndent && !isItem && text[0] != '\n' && text[0] != '#' {
			break
		}
		here = cut{here.at + len(line), here.line + 1}
	}
	if len(cuts) < 2 {
		return nil
	}
	first, last := cuts[0], cuts[len(cuts)-1]
	for i, end := range cuts[1:] {
		batches = append(batches, &metadataBlock{yaml: b.yaml[cuts[i].at:end.at], lines: b.lines[cuts[i].line:end.line]})
	}
	b.yaml, b.lines = slices.Concat(b.yaml[:first.at], b.yaml[last.at:]), slices.Concat(b.lines[:first.line], b.lines[last.line:])
	return batches
}
