package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"kernmap/internal/toolchain"
)

// job runs the scripts of action.yml as GitHub's runner does, in the working folder.
type job struct {
	*testing.T
	top, temp string
	steps     []actionStep
}

type actionStep struct {
	Run string
	Env map[string]string
}

func newJob(t *testing.T) job {
	t.Helper()
	top, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(filepath.Join(top, "action.yml"))
	if err != nil {
		t.Fatal(err)
	}
	var action struct{ Runs struct{ Steps []actionStep } }
	if err := yaml.Unmarshal(data, &action); err != nil {
		t.Fatal(err)
	}
	return job{t, top, t.TempDir(), action.Runs.Steps}
}

// run gives the last step's log and exit code, and the job's summary.
func (j job) run(steps []actionStep, inputs map[string]string) (log, summary string, code int) {
	j.Helper()
	summaryFile := tempFile(j, "summary", "")
	for _, step := range steps {
		if strings.Contains(step.Run, "${{") {
			j.Fatalf("an expression would become part of the script:\n%s", step.Run)
		}
		shell := exec.CommandContext(j.Context(), toolchain.Need(j, "bash"), "--noprofile", "--norc", "-eo", "pipefail", "-c", step.Run)
		shell.Env = append(os.Environ(), "GITHUB_ACTION_PATH="+j.top, "RUNNER_TEMP="+j.temp, "GITHUB_STEP_SUMMARY="+summaryFile)
		for name, expression := range step.Env {
			shell.Env = append(shell.Env, name+"="+inputs[strings.TrimPrefix(strings.Trim(expression, "${ }"), "inputs.")])
		}
		out, _ := shell.CombinedOutput()
		if log, code = string(out), shell.ProcessState.ExitCode(); code != 0 {
			break
		}
	}
	data, err := os.ReadFile(summaryFile)
	if err != nil {
		j.Fatal(err)
	}
	return log, string(data), code
}

// obeyed gives the lines of a log in which the runner looks for commands.
func obeyed(log string) []string {
	stop := regexp.MustCompile(`^::stop-commands::(\w{32})\n`).FindStringSubmatch(log)
	if stop != nil {
		_, log, _ = strings.Cut(log, "\n::"+stop[1]+"::\n")
	}
	return strings.FieldsFunc(log, func(r rune) bool { return r == '\n' || r == '\r' })
}

func TestAction(t *testing.T) {
	j := newJob(t)
	const file, branch = "a,b: 5%\n::notice::$(touch ran) <b>.ll", "$(touch${IFS}ran)"
	const kernel = `"k\0A::notice::<img> @someone"`
	base := files{file: "\n" + irKernel(kernel, "i32 %n")}
	r := newRepository(t, base, base.with(files{"new.ll": irKernel("fresh", "i32 %n")}))
	r.git("checkout", "-qb", branch)
	r.commit(files{file: "\n" + irKernel(kernel, "i64 %n"), "new.ll": irKernel("fresh", "i32 %n")})

	log, summary, code := j.run(j.steps, map[string]string{"base": "main", "head": branch, "fail-on": "host"})
	const mark = `::error file=a%2Cb%3A 5%25\n%3A%3Anotice%3A%3A$(touch ran) <b>.ll,line=2,title=Host code must change::`
	if lines := obeyed(log); code != exitDiffers || len(lines) != 1 || !strings.HasPrefix(lines[0], mark) {
		t.Fatalf("exit %d:\n%s", code, log)
	}
	if !strings.HasPrefix(summary, "**Host code must change:**") || regexp.MustCompile(`<|\n::| @s`).MatchString(summary) {
		t.Errorf("the summary is:\n%s", summary)
	}

	compare := j.steps[len(j.steps)-1:]
	log, summary, code = j.run(compare, map[string]string{"base": "main~", "head": branch, "fail-on": "host", "paths": "new.ll\n\n"})
	if code != exitOK || !strings.Contains(summary, "Kernel added") || !strings.Contains(log, "::notice file=new.ll,line=1") {
		t.Errorf("an added kernel exits %d:\n%s", code, log)
	}
	log, summary, code = j.run(compare, map[string]string{"base": "--help; touch ran", "head": branch, "fail-on": "host"})
	if code != exitError || len(obeyed(log)) > 0 || !strings.Contains(summary, "Not compared") {
		t.Errorf("a missing base exits %d:\n%s", code, log)
	}
	if _, err := os.Stat("ran"); err == nil {
		t.Error("the shell ran text of the pull request")
	}
}
