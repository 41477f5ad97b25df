package conformance_test

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"kernmap/engine"
	"kernmap/engine/layout"
	"kernmap/engine/target"
	"kernmap/internal/toolchain"
)

var (
	accuracyModules = flag.Int("modules", 0, "run TestAccuracy, with this many generated modules of 20 kernels for each compiler")
	accuracyOnly    = flag.String("only", "", "a pattern for the compilers that TestAccuracy asks, such as 24|triton")
	accuracyFolder  = flag.String("folder", "", "a folder of .ll files that TestAccuracy counts too")
)

// tally counts kernels by how kernmap's answer compares, and the modules that the compiler refused or hung on.
type tally struct{ exact, undetermined, wrong, refused, tooSlow int }

func (c *tally) add(other tally) {
	*c = tally{c.exact + other.exact, c.undetermined + other.undetermined, c.wrong + other.wrong, c.refused + other.refused, c.tooSlow + other.tooSlow}
}

func (c *tally) row(judge, input string) string {
	return fmt.Sprintf("%-13s %-10s %8d %13d %6d %16d %9d", judge, input, c.exact, c.undetermined, c.wrong, c.refused, c.tooSlow)
}

// TestAccuracy is `task accuracy`. It prints a row for each compiler that is installed, and fails on a wrong answer.
func TestAccuracy(t *testing.T) {
	if *accuracyModules == 0 {
		t.Skip("run it with: task accuracy")
	}
	var judges []vendor
	for _, release := range target.Releases {
		judges = append(judges, vendor{strconv.Itoa(release.Version), release.Version})
	}
	files := filesIn(t, *accuracyFolder)
	var total tally
	var counting sync.Mutex
	report := func(judge, input string, count tally) {
		counting.Lock()
		defer counting.Unlock()
		total.add(count)
		fmt.Println(count.row(judge, input))
	}
	fmt.Printf("%-13s %-10s %8s %13s %6s %16s %9s\n", "compiler", "input", "exact", "undetermined", "wrong", "modules refused", "too slow")
	var running sync.WaitGroup
	for _, v := range append(judges, vendors...) {
		if !regexp.MustCompile(*accuracyOnly).MatchString(v.judge) {
			continue
		}
		if _, err := exec.LookPath("llc-" + v.judge); err != nil {
			fmt.Printf("llc-%s is not installed\n", v.judge)
			continue
		}
		running.Go(func() {
			g := rand.New(rand.NewPCG(*liveSeed, uint64(v.llvm)))
			var ofGenerated, ofFiles tally
			for i := range *accuracyModules {
				ofGenerated.add(v.count(t, fmt.Sprint("module ", i), drawModule(g, v.llvm), v.drawBuild(g)))
			}
			report("llc-"+v.judge, "generated", ofGenerated)
			for _, file := range files {
				ofFiles.add(v.count(t, file.path, file.text, v.drawBuild(g)))
			}
			if len(files) > 0 {
				report("llc-"+v.judge, "files", ofFiles)
			}
		})
	}
	running.Wait()
	fmt.Println(total.row("all", ""))
	if total.exact == 0 {
		t.Error("nothing was compared: install LLVM, or run `task judges`")
	}
}

type irFile struct{ path, text string }

var (
	runLine     = regexp.MustCompile(`(?m)^;.*RUN:.*$`)
	commentLine = regexp.MustCompile(`(?m)^[ \t]*;.*$`)
)

// filesIn reads the modules under a folder, without their RUN lines, which kernmap would follow and llc would not.
func filesIn(t *testing.T, folder string) (files []irFile) {
	t.Helper()
	if folder == "" {
		return nil
	}
	err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".ll" {
			return err
		}
		text, err := os.ReadFile(path)
		files = append(files, irFile{path, runLine.ReplaceAllString(string(text), "")})
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// count compiles one module and compares each of its kernels.
func (v vendor) count(t *testing.T, name, text string, b build) tally {
	t.Helper()
	assembly, err := b.compileWith(t, v.judge, text)
	if errors.Is(err, toolchain.ErrTooSlow) {
		t.Logf("%s, llc-%s, %v: %v", name, v.judge, b, toolchain.ErrTooSlow)
		return tally{tooSlow: 1}
	} else if err != nil {
		t.Logf("%s, llc-%s, %v: %.300v", name, v.judge, b, err)
		return tally{refused: 1}
	}
	// A CHECK line can name a module flag or a kernel that the module does not have.
	code := commentLine.ReplaceAllString(text, "")
	// What the module states goes before llc's flags, but would lose to kernmap's options.
	options := b.options()
	options.Kind, options.OS, options.CPU, options.Defaults.CPU = engine.IR, "amdhsa", "", b.cpu
	if strings.Contains(code, `"amdhsa_code_object_version"`) {
		options.CodeObject = 0
	}
	layouts := map[string]*layout.Layout{}
	if report, err := engine.Explain([]byte(text), options); err == nil {
		for _, k := range report.Kernels {
			layouts[k.Name] = k.Layout
		}
	}
	var count tally
	for kernel, want := range compilerSays(assembly) {
		if !strings.Contains(code, kernel) {
			continue // llc made it, as it does to run constructors
		}
		got, undetermined := "no answer", false
		if l := layouts[kernel]; l != nil {
			got = kernmapSays(l)
			if _, undetermined = l.Doubt(layout.TopicRegisters); undetermined {
				got, want = explicitPart(got), explicitPart(want)
			}
		}
		switch {
		case got != want:
			count.wrong++
			t.Errorf("%s, llc-%s, %v, @%s\nkernmap: %s\nllc:     %s", name, v.judge, b, kernel, got, want)
		case undetermined:
			count.undetermined++
		default:
			count.exact++
		}
	}
	return count
}

// explicitPart cuts a line of compilerSays down to the explicit arguments, which no doubt about registers excuses.
func explicitPart(line string) string {
	return strings.Join(explicitArgument.FindAllString(line, -1), " ")
}

var explicitArgument = regexp.MustCompile(`(by_value|global_buffer|dynamic_shared_pointer|image|sampler|pipe| queue)@\d+\+\d+`)
