package markdown

import (
	"strings"

	"kernmap/permalink"
	"kernmap/present"
	"kernmap/templates/plain"
)

const (
	// MaxLength is the most characters that GitHub takes in a comment. Bytes are counted, which are never fewer.
	MaxLength = 65536
	// noticeRoom is kept for the lines that say what is left out, and sectionRoom is the least in which a kernel is begun.
	noticeRoom, sectionRoom = 1024, 8192
	maxLink                 = MaxLength - noticeRoom - sectionRoom
	// MaxKernels is how many kernels of a module get a table of their own, and maxRows bounds each table and list.
	MaxKernels, maxRows = 10, 100
)

// Links is the link that the user chose, and the server for links to single kernels where that one does not open them all.
type Links struct {
	// Base is empty for a comment without links.
	Base   string
	Offers permalink.Offers
	// Chosen is the URL of one of the Offers, or empty.
	Chosen string
	// Local says that Base is only the author's own machine. The comment then has the command that opens each link.
	Local bool
}

// comment collects blocks, each set off by an empty line, for as long as they fit.
type comment struct {
	strings.Builder
	// link is waiting for the end of what it opens, and has its room already.
	link  string
	cut   bool
	links Links
}

func (c *comment) room() int { return MaxLength - noticeRoom - c.Len() - len(c.link) }

func (c *comment) write(text string) {
	if c.Len() > 0 {
		c.WriteByte('\n')
	}
	c.WriteString(text + "\n")
}

func (c *comment) leftOut(what string) { c.write(present.LeftOut(what)) }

func (c *comment) block(text string) {
	if len(text) < c.room() {
		c.write(text)
	} else if !c.cut {
		c.cut = true
		c.leftOut("text for which a comment has no room")
	}
}

func (c *comment) paragraph(sentences ...string) {
	if text := strings.TrimSpace(strings.Join(sentences, " ")); text != "" {
		c.block(prose(text))
	}
}

// lines writes as many lines under a head as fit in room, and counts the rest.
func (c *comment) lines(head string, room, count int, noun string, line func(i int) string) {
	text, shown := []byte(head), 0
	for ; shown < min(count, maxRows); shown++ {
		next := line(shown) + "\n"
		if len(text)+len(next) >= room {
			break
		}
		text = append(text, next...)
	}
	if shown > 0 {
		c.write(strings.TrimSuffix(string(text), "\n"))
	}
	if shown < count {
		c.leftOut(present.More(count-shown, noun))
	}
}

// list leaves half of the room to what follows.
func (c *comment) list(items []string) {
	c.lines("", c.room()/2, len(items), "remark", func(i int) string { return "- " + prose(items[i]) })
}

// table takes cells that are escaped already. It leaves room for the warnings after it.
func (c *comment) table(columns []present.Column, count int, row func(i int) []string) {
	c.lines(tableHead(columns), c.room()*3/4, count, "row", func(i int) string { return tableLine(row(i)) })
}

func tableLine(cells []string) string { return "| " + strings.Join(cells, " | ") + " |" }

func tableHead(columns []present.Column) string {
	titles, rule := make([]string, len(columns)), "|"
	for i, column := range columns {
		titles[i] = column.Title
		if column.IsNumber {
			rule += "--:|"
		} else {
			rule += "---|"
		}
	}
	return tableLine(titles) + "\n" + rule + "\n"
}

func (c *comment) linkTo(label, url string) string {
	if url == "" {
		return ""
	}
	url = strings.NewReplacer("(", "%28", ")", "%29", " ", "%20", "<", "%3C", ">", "%3E").Replace(plain.Safe(url))
	if len(label)+len(url) > maxLink {
		return "Left out: the link, which is too long for a comment."
	}
	if c.links.Local {
		// Without the first slash, which Git Bash would take for a drive.
		return label + ":\n\n```sh\nkernmap open " + strings.TrimPrefix(url, permalink.Root(c.links.Base)+"/") + "\n```"
	}
	return "[" + label + "](" + url + ")"
}

// linked writes a body, and then the link that opens all of it.
func (c *comment) linked(url string, body func()) {
	c.link = c.linkTo(present.OpenLink, url)
	body()
	if c.link != "" {
		c.write(c.link)
	}
}

// section writes one kernel of several, and its own link if there is one. It reports false where there is no room.
func (c *comment) section(name string, own permalink.Link, body func()) bool {
	link := c.linkTo("Open "+code(name)+" in kernmap", own.URL)
	if own.URL == "" {
		link = prose(own.Note)
	}
	if c.Len() > 0 && c.room()-len(link) < sectionRoom {
		return false
	}
	shared := c.link
	c.link += link
	body()
	c.link = shared
	if link != "" {
		c.write(link)
	}
	return true
}
