// Package workflow writes a comparison as the commands by which a GitHub Actions job marks lines.
package workflow

import (
	"fmt"
	"strings"

	"kernmap/engine"
	"kernmap/engine/answer/diff"
	"kernmap/present"
	"kernmap/templates/plain"
)

const (
	// maxMarks is how many marks of one level GitHub shows for a step.
	maxMarks   = 10
	maxMessage = 1000
)

// Marks gives one command a line. Verdicts from failing on are errors. Every group gets a mark before any gets a second.
func Marks(c *engine.TreeComparison, failing diff.Verdict) string {
	groups, _ := present.TreeGroups(c)
	var out strings.Builder
	counts := map[string]int{}
	for n := range maxMarks {
		for _, g := range groups {
			level := levelOf(g.Verdict, failing)
			isMarked := n >= g.Count || n > 0 && g.Launcher != nil
			if !isMarked && counts[level] < maxMarks {
				counts[level]++
				out.WriteString(mark(level, g, g.Members[n]))
			}
		}
	}
	return out.String()
}

func levelOf(verdict, failing diff.Verdict) string {
	switch {
	case verdict.AtLeast(failing):
		return "error"
	case verdict.AtLeast(diff.RegistersChanged):
		return "warning"
	}
	return "notice"
}

func mark(level string, g *engine.Group, m engine.Member) string {
	file, line := m.File, m.Line
	if g.Launcher != nil {
		file, line = g.Launcher.File, g.Launcher.Line
	}
	place := "file=" + property(file)
	if line > 0 {
		place += fmt.Sprintf(",line=%d", line)
	}
	message := g.Summary + "."
	if m.Name != "" {
		message = "Kernel " + m.Name + ": " + message
	}
	if g.Count > 1 {
		message += " This holds for " + present.GroupSubject(g) + "."
	}
	return fmt.Sprintf("::%s %s,title=%s::%s\n", level, place, property(g.Headline), data(plain.Clip(message, maxMessage)))
}

// data keeps text within its command: plain.Safe spells out line ends.
func data(text string) string { return strings.ReplaceAll(plain.Safe(text), "%", "%25") }

func property(text string) string {
	return strings.NewReplacer(":", "%3A", ",", "%2C").Replace(data(text))
}
