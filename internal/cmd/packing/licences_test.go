package packing

import (
	"encoding/json"
	"os"
	"path"
	"regexp"
	"testing"
)

func TestEveryBundledPackageHasItsLicence(t *testing.T) {
	var lock struct{ Packages map[string]struct{ Dev bool } }
	if err := json.Unmarshal(Must(os.ReadFile("../../../static/package-lock.json")), &lock); err != nil {
		t.Fatal(err)
	}
	// These are by CodeMirror's author, under the same terms.
	partOfCodeMirror := regexp.MustCompile(`/(@codemirror/|@lezer/|@marijn/|(crelt|style-mod|w3c-keyname)$)`)
	for folder, entry := range lock.Packages {
		name := path.Base(folder)
		if partOfCodeMirror.MatchString(folder) {
			name = "codemirror"
		}
		if _, err := os.Stat("../../../static/licenses/" + name + ".txt"); err != nil && folder != "" && !entry.Dev {
			t.Errorf("%s is bundled: %v", folder, err)
		}
	}
}
