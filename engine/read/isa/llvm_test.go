package isa

import (
	"bytes"
	"encoding/binary"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"kernmap/engine/read/lex"
	"kernmap/engine/target"
	"kernmap/internal/toolchain"
)

var (
	objects = flag.String("objects", "", "a pattern of real code objects to hold against llvm-objdump")
	seed    = flag.Uint64("seed", 1, "chooses the random instructions")
)

func machine(t testing.TB, cpu string, wave32 bool) Machine {
	gpu, _ := target.FindGPU(cpu)
	m, ok := MachineFor(gpu, wave32)
	if !ok {
		t.Fatalf("no decoder for %s", cpu)
	}
	return m
}

var cpus = []string{"gfx803", "gfx906", "gfx908", "gfx90a", "gfx942", "gfx950", "gfx1010", "gfx1030", "gfx1100", "gfx1201", "gfx1250"}

// randomCode has instructions of every format. Most bits of their further dwords are clear, since many must be.
func randomCode(count int) []byte {
	rng := rand.New(rand.NewPCG(*seed, 2))
	var text bytes.Buffer
	for range count {
		first := rng.Uint32() &^ (rng.Uint32() & rng.Uint32() & 0x3fff)
		switch rng.IntN(8) {
		case 0, 1, 2, 3, 4:
			first |= 3 << 30
		case 5:
			first = first&^0x1ff | uint32(rng.IntN(2))<<9 | []uint32{dpp8Code, sdwaCode, dppCode, uint32(literal)}[rng.IntN(4)]
		}
		sparse := func() uint32 { return rng.Uint32() & rng.Uint32() & (rng.Uint32() | 0x04020100) }
		second, third := sparse(), sparse()&^0x10
		// llvm-objdump crashes on SDWA's selectors that mean nothing.
		if first&0x1ff == sdwaCode {
			second &^= 0x04041400
		}
		if second&0x1ff == sdwaCode {
			second++
		}
		fmt.Fprintf(&text, ".long %d, %d, %d, 0xbf800000\n", first, second, third)
	}
	return text.Bytes()
}

func TestRandomInstructionsAgainstObjdump(t *testing.T) {
	const samples = 3000
	code := randomCode(samples)
	for i, cpu := range cpus {
		t.Run(cpu, func(t *testing.T) {
			object := toolchain.Run(t, code, "llvm-mc-22", "-triple=amdgcn-amd-amdhsa", "-filetype=obj", "-mcpu="+cpu)
			wave32, features := i%2 == 0, "--mattr=+real-true16"
			if !wave32 {
				features += ",+wavefrontsize64"
			}
			if cpu < "gfx11" || cpu > "gfx2" {
				features = strings.Replace(features, "+real", "-real", 1)
			}
			if n := compareListing(t, machine(t, cpu, wave32), toolchain.Run(t, object, "llvm-objdump-22", "-d", features, "-")); n < samples {
				t.Errorf("only %d instructions were compared", n)
			}
		})
	}
}

func TestRealObjectsAgainstObjdump(t *testing.T) {
	paths, _ := filepath.Glob(*objects)
	if *objects == "" {
		paths = []string{"../codeobject/testdata/gfx942.hsaco"}
	}
	total := 0
	for _, path := range paths {
		object, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		const flagsOffset = 48
		gpu, _ := target.GPUForMachine(object[flagsOffset])
		total += compareListing(t, machine(t, gpu.Name, true), toolchain.Run(t, object, "llvm-objdump-22", "-d", "-"))
	}
	if t.Logf("%d instructions in %d objects", total, len(paths)); total == 0 {
		t.Error("nothing was compared")
	}
}

var (
	listed = regexp.MustCompile(`(?m)^\t([a-z].*?) *// [0-9A-F]+:((?: [0-9A-F]{8})+)(.*)$`)
	// These are a second opinion on which operands are written, from the names alone.
	writesNothing = regexp.MustCompile(`^s_(cmp|bitcmp|cbranch|wait|set|\w*store|dcache|atc|\w*prefetch|rfe|barrier|wakeup|sleep|alloc|subvector|add_pc)|^(tensor|v_\w*ld_scale)`)
	writesSecond  = regexp.MustCompile(`^v_\w*(_co_|mad_u64|mad_i64|div_scale)|^v_(add|sub|subrev|addc|subb|subbrev)_u32`)
	meaningless   = regexp.MustCompile(`/\*[iI]nvalid|Error|Warning|\bt[bm]a|:2(5[6-9]|[6-8]\d)\]`)
	comment       = regexp.MustCompile(`/\*.*?\*/`)
	// Before gfx10 these have names.
	lastSGPRs     = regexp.MustCompile(`10[2-9]`)
	scalarOperand = regexp.MustCompile(`^(s\d+|s\[\d+:\d+\]|vcc(_lo|_hi)?)$`)
)

// compareListing decodes the bytes of each line, and holds the result against the line's text.
func compareListing(t *testing.T, m Machine, listing []byte) (compared int) {
	faults := map[string]bool{}
	for _, line := range listed.FindAllStringSubmatch(string(listing), -1) {
		text := line[1]
		if meaningless.MatchString(line[0]) {
			continue
		}
		var code []byte
		for word := range strings.FieldsSeq(line[2]) {
			n, _ := strconv.ParseUint(word, 16, 32)
			code = binary.LittleEndian.AppendUint32(code, uint32(n))
		}
		if isForeign(m, text, code) {
			continue
		}
		compared++
		name, _, _ := strings.Cut(text, " ")
		if fault := compareInstruction(m, text, code); fault != "" && !faults[name] && len(faults) < 12 {
			faults[name] = true
			t.Errorf("%s //%s: %s", text, line[2], fault)
		}
	}
	return compared
}

// isForeign tells what llvm-objdump takes although no assembler makes it, and what wave64 gives fewer VGPRs than the tables.
func isForeign(m Machine, text string, code []byte) bool {
	const allVGPRs = 1<<8 | 1<<17 | 1<<26
	switch {
	case strings.HasPrefix(text, "flat") && m.generation < 12:
		return strings.Contains(text, "offset") && (m.generation == OldestGeneration || code[1]&0x18 != 0)
	case strings.HasPrefix(text, "v_interp"):
		return m.generation > 10 && binary.LittleEndian.Uint32(code[4:])&allVGPRs != allVGPRs
	case lex.HasAny(text, "wmma", "load_tr"):
		return m.maskSize == 2
	}
	return m.generation > 9 && strings.HasPrefix(text, "v_fma_mix") && code[3] == 0xd3
}

func compareInstruction(m Machine, text string, code []byte) string {
	d := decoder{Machine: m}
	got, size := d.decode(append(code, make([]byte, 16)...), 0, nil)
	if strings.Contains(got[0].Name(), "ld_scale") && len(code) > size {
		// The prefix is decoded on its own.
		rest, more := d.decode(code[size:], 0, nil)
		if size+more == len(code) && rest[0].Op != Unknown {
			return ""
		}
	}
	if size != len(code) || got[0].Op == Unknown {
		return fmt.Sprintf("decoded as %q of %d bytes", got[0].Name(), size)
	}
	program := Program{Insts: got, Binary: true, generation: m.generation}
	var fromText, printed Builder
	fromText.Add(comment.ReplaceAllString(text, ""), 1)
	for i := range got {
		got[i].Target = NoTarget
		spelled := string(program.AppendText(nil, i))
		if want := summary(&fromText.insts[i]); summary(&got[i]) != want {
			return fmt.Sprintf("decoded as %s: %s, but its text is %s", spelled, summary(&got[i]), want)
		}
		if again := summary(&printed.Add(spelled, 1)[0]); again != summary(&got[i]) {
			return fmt.Sprintf("printed as %s, which reads as %s, not %s", spelled, again, summary(&got[i]))
		}
	}
	if got, want := writtenScalars(&got[0]), writtenInText(text); !slices.Equal(got, want) {
		return fmt.Sprintf("writes %v, not %v", got, want)
	}
	return ""
}

// summary has all that the trace looks at.
func summary(in *Inst) string {
	describe := func(operands []Operand) (list []string) {
		for _, o := range operands {
			n, isConstant := in.Constant(o)
			switch {
			case o.Count > 0 && (!o.First.IsVector() || in.Flags&AnyVector == 0):
				list = append(list, fmt.Sprint(o.First, "+", o.Count))
			case isConstant && n != 0 && in.Op > Prefetch && in.Op < IndexScalars:
				list = append(list, fmt.Sprint("#", n))
			}
		}
		return list
	}
	offset := int32(0)
	if in.isLoad() {
		offset = in.Offset
	}
	return fmt.Sprint(in.Name(), " op ", in.Op, " flags ", in.Flags, describe(in.Writes()), describe(in.Reads()), offset)
}

func writtenScalars(in *Inst) (list []string) {
	for _, o := range in.Writes() {
		if o.Count > 0 && (o.End() <= 102 || o.First&^1 == VCC) {
			list = append(list, o.String())
		}
	}
	return list
}

func writtenInText(text string) (list []string) {
	words := strings.Fields(strings.ReplaceAll(text, ",", ""))
	operands, count := words[1:], 1
	switch commas := strings.Count(text, ", "); {
	case writesNothing.MatchString(text) || !strings.HasPrefix(text, "s_") && !strings.HasPrefix(text, "v_"):
		count = 0
	case strings.HasPrefix(text, "v_cmpx") && commas < 2:
		count = 0
	case writesSecond.MatchString(text) && commas > 2:
		count = 2
	}
	for _, operand := range operands[:min(count, len(operands))] {
		if scalarOperand.MatchString(operand) && !lastSGPRs.MatchString(operand) {
			list = append(list, operand)
		}
	}
	return list
}
