package cli

import (
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/gofrs/flock"
)

// A local server locks a file that is named after its port, in the user's own folder, for as long as it has that port.
// So open finds it without a word to any port, where another program could answer.

// runningFolder has the machine's name in it, since a cluster shares its home folders. It is empty where the user has no folder.
func runningFolder() string {
	cache, err := os.UserCacheDir()
	machine, failure := os.Hostname()
	if err != nil || failure != nil {
		return ""
	}
	return filepath.Join(cache, "kernmap", "running", url.QueryEscape(machine+" "+releaseName()))
}

// announce lets runningServer find a server. Where that fails, open only starts another.
func announce(addr *net.TCPAddr) (withdraw func()) {
	folder := runningFolder()
	if folder == "" || addr.String() != loopbackAt(addr.Port) || os.MkdirAll(folder, 0o700) != nil {
		return func() {}
	}
	lock := flock.New(filepath.Join(folder, strconv.Itoa(addr.Port)+".lock"))
	_, _ = lock.TryLock()
	return func() {
		_ = lock.Close()
		_ = os.Remove(lock.Path())
	}
}

// runningServer gives the host and port of one of the user's servers of this release, or "".
func runningServer() string {
	folder := runningFolder()
	entries, _ := os.ReadDir(folder) // no folder, no server
	for _, entry := range entries {
		port, err := strconv.Atoi(strings.TrimSuffix(entry.Name(), ".lock"))
		if err != nil {
			continue
		}
		lock := flock.New(filepath.Join(folder, entry.Name()))
		isStale, err := lock.TryRLock()
		_ = lock.Close()
		if err == nil && !isStale {
			return loopbackAt(port)
		}
	}
	return ""
}
