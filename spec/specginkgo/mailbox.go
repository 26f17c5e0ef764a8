package specginkgo

import (
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/onsi/ginkgo/v2/types"

	"github.com/unhook/unhook/internal/adapter"
)

// mailbox carries answers between the processes of `ginkgo -p`, as temporary files whose
// names start with it. Ginkgo's own way, a suite-level node, cannot be declared in a container.
type mailbox string

// mailboxes counts the suites that were declared, which is in the same order in every process.
var mailboxes int

// newMailbox returns the same mailbox in each process of one run, and another in any other run.
func newMailbox(config types.SuiteConfig) mailbox {
	mailboxes++
	id := sha256.Sum256(fmt.Appendln(nil, config.ParallelHost, config.RandomSeed, os.Getppid(), mailboxes))

	return mailbox(fmt.Sprintf("unhook-answers-%x-", id[:12]))
}

func (m mailbox) post(outcomes adapter.Outcomes) error {
	file, err := os.CreateTemp("", string(m))
	if err != nil {
		return err
	}

	// JSON would leave out the calls.
	return errors.Join(gob.NewEncoder(file).Encode(outcomes), file.Close())
}

// collect returns all that was posted, and removes it.
func (m mailbox) collect() (adapter.Outcomes, error) {
	entries, err := os.ReadDir(os.TempDir())
	if err != nil {
		return nil, err
	}

	all := adapter.Outcomes{}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), string(m)) {
			continue
		}

		outcomes, err := take(filepath.Join(os.TempDir(), entry.Name()))
		if err != nil {
			return nil, fmt.Errorf("the answers of another process cannot be read: %w", err)
		}
		maps.Copy(all, outcomes)
	}

	return all, nil
}

func take(path string) (adapter.Outcomes, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}

	var outcomes adapter.Outcomes
	err = gob.NewDecoder(file).Decode(&outcomes)

	return outcomes, errors.Join(err, file.Close(), os.Remove(path))
}
