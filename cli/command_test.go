package cli

import (
	"errors"
	"strings"
	"syscall"
	"testing"

	"github.com/spf13/pflag"
)

func TestMistakesSayWhatToDo(t *testing.T) {
	for _, test := range []struct{ line, want string }{
		{"expalin k.ll", "Did you mean kernmap explain?"},
		{"frobnicate", "The commands are explain, "},
		{scalePath, "put explain before it"},
		{"--json explain k.ll", "Flags go after the command"},
		{"help nothing", `there is no command "nothing"`},
		{"explain", "Usage: kernmap explain [flags] FILE"},
		{"explain a.ll b.ll", "explain was given 2 operands"},
		{"explain --jsno k.ll", "Did you mean --json?"},
		{"explain -mcpu=gfx90a k.ll", "Did you mean --cpu?"},
		{"explain -json k.ll", "Did you mean --json?"},
		{"explain k.ll --cpu", "needs an argument"},
		{"explain --llvm 7 k.ll", `llvm cannot be "7"`},
		{"explain --preload many k.ll", "Give a whole number."},
		{"explain --show maps k.ll", "Give summary, registers, map, "},
		{"explain testdata", "testdata: error: "},
		{"link --base example.org k.ll", `base cannot be "example.org"`},
		{"explain https://kernmap.invalid/k/", "link"},
	} {
		t.Run(test.line, func(t *testing.T) {
			got := run(t, "", strings.Fields(test.line)...)
			if got.code != exitError || got.stdout != "" {
				t.Errorf("exit %d, printed %q", got.code, got.stdout)
			}
			wantContains(t, got.stderr, test.want)
		})
	}
}

func TestEveryCommandHasHelpWithExamples(t *testing.T) {
	overview := succeed(t, "", "--help")
	for _, cmd := range commands() {
		help := succeed(t, "", cmd.name, "--help")
		wantContains(t, overview, "\n  "+cmd.name+" ")
		wantContains(t, help, cmd.usage(), "\nFlags\n  -", "\nExamples\n  ")
		if again := succeed(t, "", "help", cmd.name); again != help {
			t.Errorf("help %s differs from %[1]s --help", cmd.name)
		}
	}
}

func TestExamplesUseFlagsThatExist(t *testing.T) {
	for _, cmd := range commands() {
		c := &call{flags: pflag.NewFlagSet(cmd.name, pflag.ContinueOnError)}
		cmd.setup(c)
		for _, example := range cmd.examples {
			_, ours, found := strings.Cut(example, "kernmap "+cmd.name)
			if !found {
				t.Errorf("%q does not run %s", example, cmd.name)
			}
			ours, _, _ = strings.Cut(ours, " | ")
			for word := range strings.FieldsSeq(ours) {
				flag, isFlag := strings.CutPrefix(word, "--")
				if name, _, _ := strings.Cut(flag, "="); isFlag && name != "" && c.flags.Lookup(name) == nil {
					t.Errorf("%q: there is no --%s", example, name)
				}
			}
		}
	}
}

func TestVersionNamesTheRelease(t *testing.T) {
	version = "v1.2.3"
	defer func() { version = "" }()
	wantContains(t, succeed(t, "", "--version"), "kernmap v1.2.3 go1.")
}

type failingWriter struct{ err error }

func (w failingWriter) Write([]byte) (int, error) { return 0, w.err }

func TestLostOutputIsAnErrorButABrokenPipeIsQuiet(t *testing.T) {
	for failure, want := range map[error]string{errors.New("disk full"): "kernmap: error: disk full\n", syscall.EPIPE: ""} {
		var stderr strings.Builder
		code := Run(t.Context(), []string{"explain", scalePath}, nil, failingWriter{failure}, &stderr)
		if code != exitError || stderr.String() != want {
			t.Errorf("%v: exit %d, said %q", failure, code, stderr.String())
		}
	}
}
