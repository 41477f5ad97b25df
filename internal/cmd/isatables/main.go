// Isatables writes the instruction decoder's tables. It has llvm-mc disassemble every
// opcode of every format, then changes one field at a time to see which operand follows.
package main

import (
	"flag"
	"fmt"
	gofmt "go/format"
	"log"
	"maps"
	"os"
	"slices"
	"strings"
)

func main() {
	tool := flag.String("mc", "llvm-mc-22", "the llvm-mc to ask")
	output := flag.String("o", "tables.go", "the file to write")
	flag.Parse()

	all, learned, names := families(), map[*format]map[int]form{}, map[string]bool{}
	for _, family := range all {
		for i := range family.formats {
			owns := func(e encoding) bool { return family.formatOf(e[0]>>23) == i }
			for f := &family.formats[i]; f != nil; f = f.second {
				learned[f] = map[int]form{}
				for _, cpu := range family.cpus {
					learn(*tool, cpu, f, owns, learned[f])
				}
				for _, form := range learned[f] {
					names[form.name] = true
				}
			}
		}
	}
	w := writer{learned: learned, names: slices.Sorted(maps.Keys(names))}
	source, err := gofmt.Source([]byte(w.file(all)))
	if err == nil {
		err = os.WriteFile(*output, source, 0o600)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// formatOf gives the index of the format that an instruction's first nine bits select, or -1.
func (f *family) formatOf(leading uint32) int {
	text := fmt.Sprintf("%09b", leading)
	return slices.IndexFunc(f.formats, func(f format) bool { return strings.HasPrefix(text, f.prefix) })
}
