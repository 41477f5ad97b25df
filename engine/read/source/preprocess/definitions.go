package preprocess

import (
	"strings"

	"kernmap/engine/read/source/token"
)

// Definitions splits what a user types, such as "N=4 T=unsigned int -DFAST", into macros as #define spells them.
func Definitions(list string) []string {
	if list == "" {
		return nil
	}
	var macros []string
	continues := false
	for _, field := range strings.Fields(strings.NewReplacer(";", " ", `"`, "", "'", "").Replace(list)) {
		field, flagged := strings.CutPrefix(strings.TrimSuffix(field, ","), "-D")
		name, value, assigns := strings.Cut(field, "=")
		words := token.Scan(name)
		switch {
		case field == "":
			continues = false
		case assigns && name != "":
			macros, continues = append(macros, name+" "+value), true
		case assigns && len(macros) > 0:
			last := &macros[len(macros)-1]
			*last, continues = strings.TrimSuffix(*last, " 1")+" "+value, true
		case continues && !flagged && (len(words) != 1 || !startsMacro(words[0], macros[len(macros)-1])):
			macros[len(macros)-1] += " " + field
		default:
			macros, continues = append(macros, name+" 1"), false
		}
	}
	return macros
}

// startsMacro tells the FAST of "N=4 FAST" from the int of "T=unsigned int".
func startsMacro(word token.Token, before string) bool {
	switch word.Text {
	case "char", "short", "int", "long", "float", "double", "unsigned", "const", "__int128":
		return false
	}
	last := before[strings.LastIndexByte(before, ' ')+1:]
	if last == "" || last == "struct" || last == "const" || strings.ContainsAny(last[len(last)-1:], "+-/<(") {
		return false
	}
	return word.Kind == token.Word
}
