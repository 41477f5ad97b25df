package cli

import (
	"fmt"
	"io"
	"time"

	"kernmap/templates/plain"
)

// progressInterval is also how long a read may take before any progress is shown.
const progressInterval = 100 * time.Millisecond

// progress shows on one line of a terminal how far a large file has been read.
type progress struct {
	content *io.SectionReader
	screen  io.Writer
	name    string
	// next is when to draw again. shown is the line that stands on the screen.
	next  time.Time
	shown string
}

// withProgress watches the reads of content, until the function that it returns is called.
func withProgress(content *io.SectionReader, screen io.Writer, name string) (*io.SectionReader, func()) {
	p := &progress{content: content, screen: screen, name: plain.Clip(name, 24), next: time.Now().Add(progressInterval)}
	return io.NewSectionReader(p, 0, content.Size()), p.stop
}

func (p *progress) ReadAt(data []byte, offset int64) (int, error) {
	if now := time.Now(); p.screen != nil && now.After(p.next) {
		p.next = now.Add(progressInterval)
		p.show(fmt.Sprintf("reading %s: %2d%%", p.name, 100*offset/p.content.Size()))
	}
	return p.content.ReadAt(data, offset)
}

func (p *progress) show(line string) {
	p.shown = line
	_, _ = fmt.Fprint(p.screen, "\r"+line)
}

func (p *progress) stop() {
	if p.shown != "" {
		_, _ = fmt.Fprintf(p.screen, "\r%*s\r", len(p.shown), "")
	}
	p.screen = nil
}
