package callable_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/engine/layout"
	"kernmap/engine/target"
	"kernmap/internal/irgen"
	"kernmap/internal/toolchain"
)

var (
	liveIns     = regexp.MustCompile(`(?m)^    liveins: (.*)`)
	register    = regexp.MustCompile(`([sv])gpr(\d+)`)
	stackObject = regexp.MustCompile(`\{ id: (\d+), type: default, offset: (\d+), size: (\d+)`)
	returned    = regexp.MustCompile(`SI_RETURN.*`)
)

// machineFunctions gives each function's machine IR just after instruction selection.
func machineFunctions(t *testing.T, module string, o engine.Options) []string {
	t.Helper()
	output := toolchain.Run(t, []byte(module), toolchain.Versioned("llc", o.LLVM), "-mtriple=amdgcn-amd-amdhsa", "-mcpu="+o.CPU,
		fmt.Sprint("--amdhsa-code-object-version=", o.CodeObject), "-stop-after=finalize-isel")
	return strings.Split(string(output), "\nname:")[1:]
}

func functions(t testing.TB, module string, options engine.Options) []*engine.Function {
	t.Helper()
	report, err := engine.Explain([]byte(module), options)
	if err != nil || len(report.Refused) > 0 {
		t.Fatalf("%v %+v", err, report)
	}
	return report.Functions
}

func registersIn(text string) []string {
	var names []string
	for _, match := range register.FindAllStringSubmatch(text, -1) {
		names = append(names, match[1]+match[2])
	}
	slices.Sort(names)
	return names
}

func singly(registers ...layout.Register) []string {
	var names []string
	for _, r := range registers {
		for n := range r.Count {
			names = append(names, r.File+strconv.Itoa(r.First+n))
		}
	}
	slices.Sort(names)
	return names
}

// stackUsed gives the first and last dword of the incoming stack that a function refers to.
func stackUsed(machine string) (offset, size int) {
	header, body, _ := strings.Cut(machine, "\nbody:")
	_, header, _ = strings.Cut(header, "fixedStack:")
	header, _, _ = strings.Cut(header, "\nstack:")
	end := 0
	for _, object := range stackObject.FindAllStringSubmatch(header, -1) {
		if !regexp.MustCompile(`%fixed-stack\.` + object[1] + `\b`).MatchString(body) {
			continue
		}
		start, _ := strconv.Atoi(object[2])
		length, _ := strconv.Atoi(object[3])
		if end == 0 || start < offset {
			offset = start
		}
		end = max(end, layout.AlignUp(start+length, 4))
	}
	return offset, end - offset
}

func eachTarget(t *testing.T, test func(*testing.T, engine.Options)) {
	t.Helper()
	toolchain.EachRelease(t, func(t *testing.T, release int) {
		for i, cpu := range []string{"gfx700", "gfx900", "gfx942", "gfx1200"} {
			test(t, engine.Options{LLVM: release, CPU: cpu, CodeObject: target.CodeObjects[i%3]})
		}
	})
}

// signature writes one function for each parameter, which uses that one alone.
func signature(random *rand.Rand, id int) (module string, params int) {
	types := append(slices.Clone(irgen.Types), "ptr addrspace(8)", "<3 x i1>", "i65", "<3 x bfloat>", "<16 x i32>", "[9 x double]")
	var list, uses []string
	for i := range 1 + random.IntN(12) {
		typ, name := types[random.IntN(len(types))], "%a"+strconv.Itoa(i)
		attribute := []string{"", "", " inreg"}[random.IntN(3)]
		if random.IntN(12) == 0 && typ != "{}" {
			typ, attribute = "ptr addrspace(5)", " byval("+typ+")"+[]string{"", " align 1", " align 16"}[random.IntN(3)]
		}
		list, uses = append(list, typ+attribute+" "+name), append(uses, "store volatile "+typ+" "+name+", ptr addrspace(1) null")
	}
	attributes := ""
	for input := range (target.Input(random.Uint32()) & target.AllInputs).Each() {
		attributes += " " + strconv.Quote(input.Attribute())
	}
	for i, use := range uses {
		module += fmt.Sprintf("define void @f%d.%d(%s)%s {\n  %s\n  ret void\n}\n", id, i, strings.Join(list, ", "), attributes, use)
	}
	return module, len(list)
}

func TestArgumentsArriveWhereLLCReadsThem(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 8))
	eachTarget(t, func(t *testing.T, options engine.Options) {
		module, used := irgen.Kernels(0, 0, nil), []int{}
		for id := range 25 {
			text, params := signature(random, id)
			module += text
			for i := range params {
				used = append(used, i)
			}
		}
		machine := machineFunctions(t, module, options)
		for n, f := range functions(t, module, options) {
			argument := f.Arguments[used[n]]
			want := registersIn(liveIns.FindString(machine[n]))
			offset, size := stackUsed(machine[n])
			if !slices.Equal(singly(argument.Registers...), want) || argument.StackOffset != offset || argument.StackSize != size {
				t.Fatalf("%s v%d: %s of line %d is in %s, and llc has %v and %d stack bytes at %d\n%s", options.CPU, options.CodeObject,
					argument.Name, f.Span.Line, argument.Location, want, size, offset, strings.Split(module, "\n")[f.Span.Line-1])
			}
		}
	})
}

func TestSpecialArgumentsMatchLLC(t *testing.T) {
	const use = " {\n  store volatile i32 %x, ptr addrspace(1) null\n  ret "
	module := "define void @fat(ptr addrspace(7) %p, i32 %x)" + use + "void\n}\n" +
		"define void @strided(ptr addrspace(9) %p, i32 %x)" + use + "void\n}\n" +
		"define fastcc void @fast(i64 %p, i32 inreg %x)" + use + "void\n}\n" +
		"define { i64, <3 x half>, i8 } @small(i8 %p, i32 %x)" + use + "{ i64, <3 x half>, i8 } zeroinitializer\n}\n" +
		"define <32 x i32> @largest(i8 %p, i32 %x)" + use + "<32 x i32> zeroinitializer\n}\n" +
		"define [33 x i32] @indirect(i8 %p, i32 %x)" + use + "[33 x i32] zeroinitializer\n}\n"
	eachTarget(t, func(t *testing.T, options engine.Options) {
		machine := machineFunctions(t, module, options)
		for _, f := range functions(t, module, options) {
			text := machine[slices.IndexFunc(machine, func(text string) bool { return strings.Fields(text)[0] == f.Name })]
			inputs, outputs := f.Arguments[1].Registers, []layout.Register(nil)
			if f.Result != nil && f.Result.Note != "" {
				inputs = append(inputs, f.Result.Registers...)
			} else if f.Result != nil {
				outputs = f.Result.Registers
			}
			wantIn, wantOut := registersIn(liveIns.FindString(text)), registersIn(returned.FindString(text))
			if !slices.Equal(singly(inputs...), wantIn) || !slices.Equal(singly(outputs...), wantOut) {
				t.Errorf("%s %s: got %v and %v, and llc has %v and %v", options.CPU, f.Name, inputs, outputs, wantIn, wantOut)
			}
		}
	})
}

func TestSpecialInputsMatchLLC(t *testing.T) {
	field := regexp.MustCompile(`(\w+): +\{ reg: '(.*)'(?:, mask: (\d+))? \}`)
	eachTarget(t, func(t *testing.T, options engine.Options) {
		const module = "define void @f() {\n  ret void\n}\n"
		want := map[string][]string{}
		for _, match := range field.FindAllStringSubmatch(machineFunctions(t, module, options)[0], -1) {
			want[strings.ToLower(match[1])] = match
		}
		for _, value := range functions(t, module, options)[0].Values {
			if value.File == "ttmp" {
				continue
			}
			match := want[strings.ReplaceAll(value.Name, "_", "")]
			if match == nil {
				t.Fatalf("llc has no %s", value.Name)
			}
			if mask, _ := strconv.Atoi(match[3]); !slices.Equal(singly(value.Register), registersIn(match[2])) || uint32(mask) != value.Mask {
				t.Errorf("%s: got %s, and llc has %s", options.CPU, value.Location, match[0])
			}
		}
	})
}

func TestWorkgroupIDIsReadWhereItIsListed(t *testing.T) {
	const module = "declare i32 @llvm.amdgcn.workgroup.id.x()\ndefine i32 @f() {\n  %id = call i32 @llvm.amdgcn.workgroup.id.x()\n  ret i32 %id\n}\n"
	eachTarget(t, func(t *testing.T, options engine.Options) {
		id := functions(t, module, options)[0].Values[5]
		name := strings.Replace(id.Location, "s", "sgpr", 1)
		if _, machine, _ := strings.Cut(machineFunctions(t, module, options)[0], "\nbody:"); !strings.Contains(machine, "$"+name) {
			t.Errorf("%s: %s is in %s, and llc has\n%s", options.CPU, id.Name, id.Location, machine)
		}
	})
}

func TestVariableArgumentsComeAsOnePointer(t *testing.T) {
	const module = `declare void @llvm.va_start.p5(ptr addrspace(5))
define void @f(i32 %first, ...) {
  %list = alloca ptr, addrspace(5)
  call void @llvm.va_start.p5(ptr addrspace(5) %list)
  %rest = load ptr, ptr addrspace(5) %list
  store volatile ptr %rest, ptr addrspace(1) null
  ret void
}`
	eachTarget(t, func(t *testing.T, options engine.Options) {
		rest, want := functions(t, module, options)[0].Arguments[1], registersIn(liveIns.FindString(machineFunctions(t, module, options)[0]))
		if !slices.Equal(singly(rest.Registers...), want) {
			t.Errorf("%s: got %s, and llc has %v", options.CPU, rest.Location, want)
		}
	})
}
