package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

var (
	// takesCode and marksCode match the names of the functions that make messages.
	takesCode = regexp.MustCompile(`^(Errorf|Warnf|Notef|warn|note)$`)
	marksCode = regexp.MustCompile(`^(Errorf|Warnf|Notef|warn|Try|Prefix|Prosef|Thenf|Unsupported)$`)
	snakeCase = regexp.MustCompile(`^[a-z0-9_]+$`)
	// skipsArguments matches %[1]s and %*s, for which Prosef cannot count the arguments.
	skipsArguments = regexp.MustCompile(`%[-+#.0-9]*[\[*]`)
)

// The compiler takes any string literal for a diag.Code, and any format for a marked one.
func TestMessagesHaveNamedCodesAndSoundMarks(t *testing.T) {
	files := token.NewFileSet()
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if call, isCall := node.(*ast.CallExpr); isCall {
				if fault := faultOf(call); fault != "" {
					t.Errorf("%s: %s", files.Position(call.Pos()), fault)
				}
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func faultOf(call *ast.CallExpr) string {
	var name string
	switch callee := call.Fun.(type) {
	case *ast.Ident:
		name = callee.Name
	case *ast.SelectorExpr:
		name = callee.Sel.Name
	}
	for _, argument := range call.Args {
		literal, isLiteral := argument.(*ast.BasicLit)
		if !isLiteral || literal.Kind != token.STRING {
			continue
		}
		text, _ := strconv.Unquote(literal.Value)
		switch marks := strings.Count(text, "`"); {
		case takesCode.MatchString(name) && snakeCase.MatchString(text):
			return "the code " + text + " needs a constant of type diag.Code"
		case marksCode.MatchString(name) && marks%2 == 1:
			return "a backtick is not closed"
		case marksCode.MatchString(name) && marks > 0 && skipsArguments.MatchString(text):
			return "a format with backticks must take its arguments one by one"
		}
		break // what follows the format is users' text
	}
	return ""
}
