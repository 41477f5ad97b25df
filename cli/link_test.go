package cli

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// withNoise adds comments that do not compress.
func withNoise(text string, lines int) string {
	random := rand.New(rand.NewPCG(1, 2))
	noisy := []byte(text)
	for range lines {
		noisy = fmt.Appendf(noisy, "; %x%x\n", random.Uint64(), random.Uint64())
	}
	return string(noisy)
}

func TestLongLinkComesWithAWarning(t *testing.T) {
	got := run(t, withNoise(scaleText(t), 500), "link", "-")
	if got.code != exitOK || placements(t, succeed(t, "", "explain", "--json", got.stdout)) != scalePreloaded {
		t.Errorf("exit %d", got.code)
	}
	wantContains(t, got.stderr, "warning: ", "With --layout-only it has ")
}

func TestLinkThatWouldNotOpenIsNotPrinted(t *testing.T) {
	text := withNoise(scaleText(t), 5000)
	got := run(t, text, "link", "-")
	if got.code != exitError || got.stdout != "" {
		t.Errorf("exit %d, printed %d bytes", got.code, len(got.stdout))
	}
	wantContains(t, got.stderr, "With --layout-only it has ")
	link := succeed(t, text, "link", "--layout-only", "-")
	if placements(t, succeed(t, "", "explain", "--json", link)) != scalePreloaded {
		t.Error("the layout-only link gives another layout")
	}
}

func TestCutLinkIsRefused(t *testing.T) {
	link := strings.TrimSpace(succeed(t, "", "link", scalePath))
	got := run(t, "", "explain", link[:len(link)-20])
	if got.code != exitError || got.stdout != "" {
		t.Errorf("got %+v", got)
	}
}

func TestLinkForAStaticSite(t *testing.T) {
	for _, base := range []string{"https://example.org/km/#", "https://example.org/km#/"} {
		link := succeed(t, "", "link", "--base", base, scalePath)
		if !strings.HasPrefix(link, "https://example.org/km/#/k/") || placements(t, succeed(t, "", "explain", "--json", link)) != scalePreloaded {
			t.Errorf("on %s the link is %s", base, link)
		}
	}
}
