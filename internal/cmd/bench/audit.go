package main

import (
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// The targets for a folder of code objects, and for a library of the size of Debian's librocsparse.
const (
	auditRatio    = 50
	libraryTime   = 10 * time.Second
	libraryMemory = 300e6
)

// audits measures each operand: a folder beside llvm-objdump, and a library by itself.
func (b *bench) audits() error {
	const runs = 3
	b.row("audit, code read", "kernmap", "memory", "llvm-objdump-22 -d", "ratio", "target")
	for _, operand := range b.folders {
		costs, err := race(runs, []string{b.kernmap, "audit", "--json", operand})
		if err != nil {
			return err
		}
		own, name := costs[0], filepath.Base(operand)
		if !isFolder(operand) {
			b.row(name, milliseconds(own.time), megabytes(own.memory), "", "",
				fmt.Sprintf("%v and %s %s", libraryTime, megabytes(libraryMemory), verdict(own.time <= libraryTime && own.memory <= libraryMemory)))
			continue
		}
		_, objects, err := realFilesIn(operand)
		if err != nil {
			return err
		}
		other := disassembling(objects)
		if other == 0 {
			b.row(name, milliseconds(own.time), megabytes(own.memory), "", "", "no code objects")
			continue
		}
		ratio := other.Seconds() / own.time.Seconds()
		b.row(name, milliseconds(own.time), megabytes(own.memory), milliseconds(other)+", from a sample",
			fmt.Sprintf("%.1fx", ratio), fmt.Sprintf("%dx %s", auditRatio, verdict(ratio >= auditRatio)))
	}
	return nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// disassembling estimates the time that llvm-objdump takes for the objects, one after another.
func disassembling(objects []string) (total time.Duration) {
	accepted := 0
	for _, object := range sample(objects) {
		if taken, err := once([]string{"llvm-objdump-22", "-d", object}); err == nil {
			total, accepted = total+taken.time, accepted+1
		}
	}
	return total * time.Duration(len(objects)) / time.Duration(max(accepted, 1))
}

// sample takes about a hundred files, evenly spread.
func sample(files []string) (some []string) {
	for i := 0; i < len(files); i += max(1, len(files)/100) {
		some = append(some, files[i])
	}
	return some
}
