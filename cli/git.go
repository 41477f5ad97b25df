package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"sync"

	"kernmap/engine/diag"
)

const fetchAdvice = "A shallow clone may lack it. In GitHub Actions, give actions/checkout `fetch-depth: 0`."

// openCommits takes a range and any paths, which start at the working folder.
func (c *call) openCommits(operands []string) (opened operandTrees, err error) {
	prefix, err := c.runGit("rev-parse", "--show-prefix")
	if err != nil {
		return opened, err
	}
	opened.here, opened.paths = "./"+prefix, operands[1:]
	commits, err := c.endsOf(operands[0])
	if err != nil {
		return opened, err
	}
	blobs, err := c.startBlobs()
	if err != nil {
		return opened, err
	}
	c.opened = append(c.opened, blobs)
	for side, id := range commits {
		listing, err := c.runGit("ls-tree", "-r", "-t", "-z", "--full-tree", id)
		if err != nil {
			return opened, err
		}
		files := newCommitFS(listing, blobs)
		opened.sides[side] = snapshot{name: id[:12], files: files, digests: files.digests()}
	}
	return opened, nil
}

// endsOf reads a range as git diff does: three dots start at the merge base, and an end that is left out is HEAD.
func (c *call) endsOf(span string) (commits [2]string, err error) {
	base, head, isRange := strings.Cut(span, "..")
	if !isRange {
		return commits, diag.Errorf(usageCode, "%q is no range of commits", span).Try("Give BASE..HEAD, or BASE...HEAD to start where the two part.")
	}
	head, fromMergeBase := strings.CutPrefix(head, ".")
	for side, name := range []string{base, head} {
		name = cmp.Or(name, "HEAD")
		commits[side], err = c.runGit("rev-parse", "--verify", "--end-of-options", name+"^{commit}")
		if err != nil {
			return commits, diag.Errorf(diag.BadOption, "the repository has no commit %q", name).Try(fetchAdvice)
		}
	}
	if fromMergeBase {
		commits[0], err = c.runGit("merge-base", commits[0], commits[1])
	}
	if err != nil {
		return commits, diag.Errorf(diag.BadOption, "the repository has no commit from which both ends of %q descend", span).Try(fetchAdvice)
	}
	return commits, nil
}

// runGit gives the output without its last line end, or git's own complaint.
func (c *call) runGit(args ...string) (string, error) {
	out, err := exec.CommandContext(c.ctx, "git", args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		complaint, _, _ := strings.Cut(strings.TrimPrefix(string(exit.Stderr), "fatal: "), "\n")
		err = diag.Errorf(diag.Failed, "git says: %s", complaint)
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

// maxBlob bounds a file of a commit, which is held in memory.
const maxBlob = 1 << 30

// blobs reads a repository's files through one git cat-file. It is safe for concurrent use.
type blobs struct {
	turn     sync.Mutex
	git      *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
}

func (c *call) startBlobs() (*blobs, error) {
	git := exec.CommandContext(c.ctx, "git", "cat-file", "--batch")
	requests, err := git.StdinPipe()
	if err != nil {
		return nil, err
	}
	replies, err := git.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return &blobs{git: git, requests: requests, replies: bufio.NewReader(replies)}, git.Start()
}

func (b *blobs) read(id string) ([]byte, error) {
	b.turn.Lock()
	defer b.turn.Unlock()
	if _, err := fmt.Fprintln(b.requests, id); err != nil {
		return nil, err
	}
	header, err := b.replies.ReadString('\n')
	if err != nil {
		return nil, err
	}
	var size int
	if _, err := fmt.Sscanf(header, id+" blob %d", &size); err != nil {
		return nil, errors.New("the clone lacks its content")
	}
	if size > maxBlob {
		_, err := b.replies.Discard(size + 1)
		return nil, cmp.Or(err, fmt.Errorf("it is larger than the limit of %d MiB", maxBlob>>20))
	}
	data := make([]byte, size+1) // a line end follows
	_, err = io.ReadFull(b.replies, data)
	return data[:size], err
}

func (b *blobs) Close() error { return errors.Join(b.requests.Close(), b.git.Wait()) }
