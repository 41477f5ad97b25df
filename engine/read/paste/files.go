package paste

import "strings"

// A title stands above each of several files in one text, as head and tail write it.
const titleStart, titleEnd = "==> ", " <=="

// File is one of several files in a text.
type File struct {
	Name, Text string
	// Line is that of the title, so the file's own lines count on from it.
	Line int
}

// Titled writes a file under its title.
func Titled(name, text string) string {
	return titleStart + name + titleEnd + "\n" + strings.TrimSuffix(text, "\n") + "\n"
}

// Files splits a text that starts with a title. It gives nil for any other.
func Files(text string) (files []File) {
	if !strings.HasPrefix(text, titleStart) {
		return nil
	}
	number, start, end := 0, 0, 0
	for line := range strings.Lines(text) {
		number, end = number+1, end+len(line)
		name, titled := strings.CutSuffix(strings.TrimSuffix(line, "\n"), titleEnd)
		switch {
		case titled && strings.HasPrefix(name, titleStart):
			files, start = append(files, File{Name: name[len(titleStart):], Line: number}), end
		case files == nil:
			return nil
		default:
			files[len(files)-1].Text = text[start:end]
		}
	}
	return files
}

// Stretch is a run of a file's lines with none left out.
type Stretch struct {
	Text string
	// Line counts the lines before it.
	Line int
	// AfterGap says that lines are left out before it. Heading is then the nearest of them that starts in column 1, if known.
	AfterGap bool
	Heading  string
}

// Stretches cuts a text at each Gap.
func Stretches(text string) []Stretch {
	stretches := []Stretch{{}}
	number, start, end := 0, 0, 0
	for line := range strings.Lines(text) {
		number, end = number+1, end+len(line)
		last := &stretches[len(stretches)-1]
		line = strings.TrimSuffix(line, "\n")
		switch {
		case line == Gap:
			stretches, start = append(stretches, Stretch{Line: number, AfterGap: true}), end
		case last.AfterGap && last.Text == "" && strings.HasPrefix(line, Heading):
			last.Heading, last.Line, start = line[len(Heading):], number, end
		default:
			last.Text = text[start:end]
		}
	}
	return stretches
}

// WithoutHeadings blanks the lines that hold a hunk's header.
func WithoutHeadings(text string) string {
	return editLines(text, func(line string) string {
		if strings.HasPrefix(line, Heading) {
			return ""
		}
		return line
	})
}
