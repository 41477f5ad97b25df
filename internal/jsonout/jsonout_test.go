package jsonout

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestInvisibleCharactersAreEscapedAndSurvive(t *testing.T) {
	const name = "<幅>\x1b\x7f\u009b\u202e\U000e0041."
	var text strings.Builder
	if err := Write(&text, name); err != nil {
		t.Fatal(err)
	}
	if want := `"<幅>\u001b\u007f\u009b\u202e\udb40\udc41."` + "\n"; text.String() != want {
		t.Errorf("got %s, want %s", text.String(), want)
	}
	var back string
	if err := json.Unmarshal([]byte(text.String()), &back); err != nil || back != name {
		t.Errorf("read back %q, %v", back, err)
	}
}
