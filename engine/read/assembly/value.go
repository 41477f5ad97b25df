package assembly

import (
	"strconv"
	"strings"

	"kernmap/engine/read/stated"
)

// value is a number, unless it depends on something that the text does not decide.
type value struct {
	n         int64
	dependsOn string
}

func (v value) known() bool { return v.dependsOn == "" }

func (v value) stated(line int) stated.Value {
	if !v.known() {
		return stated.Value{DependsOn: asSymbol(v.dependsOn), Line: line}
	}
	return stated.Value{N: int(v.n), Known: true, Line: line}
}

// asSymbol spells a cause as one short symbol, quoted if need be, so that it reads back as the same cause.
func asSymbol(cause string) string {
	const longest, longestEscape = 80, 4
	isPlain := cause == "" || leadingSymbol(cause) == cause && !strings.ContainsAny(cause[:1], `"0123456789`)
	if isPlain && len(cause) <= longest || len(cause) <= longest*longestEscape+2 && strconv.QuoteToASCII(unquote(cause)) == cause {
		return cause
	}
	return strconv.QuoteToASCII(cause[:min(len(cause), longest)])
}
