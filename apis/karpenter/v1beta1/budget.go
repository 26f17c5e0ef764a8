package v1beta1

import (
	"regexp"
	"strings"
	"time"
	_ "time/tzdata" // The verdict must not depend on the host having time zone files.
	"unicode/utf8"

	"github.com/robfig/cron/v3"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Budget caps how many nodes are disrupted at once, always or within a window.
//
// ---
// apis/cel/schedules.cel has the rule for schedules laid out and explained.
//
// +kubebuilder:validation:XValidation:rule=`has(self.schedule) == has(self.duration)`,message="a budget needs both schedule and duration, or neither"
// +cel: !has(self.schedule) || isSchedule(self.schedule)
// +kubebuilder:validation:XValidation:rule=`!has(self.schedule) || [self.schedule.matches('^(CRON_)?TZ=[^ ]* ') ? self.schedule.substring(self.schedule.indexOf(' ')).trim() : self.schedule].all(s, s in ['@yearly', '@annually', '@monthly', '@weekly', '@daily', '@midnight', '@hourly'] || (s.matches('^@every .{1,40}$') ? [s.substring(7)].all(d, d.matches('^[-+]?(0|(([0-9]+[.]?[0-9]*|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$') && d.findAll('[0-9.]+[^0-9.]+').map(t, double(t.find('[0-9.]+')) * double(int(duration('1' + t.find('[^0-9.]+'))))).sum() < 1e19 && d.findAll('[0-9.]+[^0-9.]+').map(t, uint('0' + t.find('^[0-9]*')) * uint(int(duration('1' + t.find('[^0-9.]+')))) + uint(int(duration('0' + t.find('[^0-9].*'))))).sum() <= (d.startsWith('-') ? 9223372036854775808u : 9223372036854775807u)) : [s.lowerAscii().replace('İ', 'i')].all(c, size(c.findAll(r'[^\s\v\x85\pZ]+')) == 5 && c.findAll(r'[^\s\v\x85\pZ]+')[0].matches('^((([*?](-[^/,]*)?|[+]?0*[1-5]?[0-9](-[+]?0*[1-5]?[0-9])?)(/[^,]*)?)?(,|$))*$') && c.findAll(r'[^\s\v\x85\pZ]+')[1].matches('^((([*?](-[^/,]*)?|[+]?0*(1?[0-9]|2[0-3])(-[+]?0*(1?[0-9]|2[0-3]))?)(/[^,]*)?)?(,|$))*$') && c.findAll(r'[^\s\v\x85\pZ]+')[2].matches('^((([*?](-[^/,]*)?|[+]?0*([1-9]|[12][0-9]|3[01])(-[+]?0*([1-9]|[12][0-9]|3[01]))?)(/[^,]*)?)?(,|$))*$') && c.findAll(r'[^\s\v\x85\pZ]+')[3].matches('^((([*?](-[^/,]*)?|([+]?0*([1-9]|1[0-2])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(-([+]?0*([1-9]|1[0-2])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))?)(/[^,]*)?)?(,|$))*$') && c.findAll(r'[^\s\v\x85\pZ]+')[4].matches('^((([*?](-[^/,]*)?|([+]?0*[0-6]|sun|mon|tue|wed|thu|fri|sat)(-([+]?0*[0-6]|sun|mon|tue|wed|thu|fri|sat))?)(/[^,]*)?)?(,|$))*$') && c.findAll(r'[^\s\v\x85\pZ]+').all(field, field.findAll('/[^,]*').all(step, step.matches('^/[+]?0*[1-9][0-9]{0,18}$') && uint(step.find('[0-9]+')) <= 9223372036854775807u)) && c.findAll(r'[^\s\v\x85\pZ]+').all(field, field.findAll('(^|,)[+a-z0-9]+-[+a-z0-9]+').all(span, span.findAll('[a-z0-9]+').map(end, {'jan': 1, 'feb': 2, 'mar': 3, 'apr': 4, 'may': 5, 'jun': 6, 'jul': 7, 'aug': 8, 'sep': 9, 'oct': 10, 'nov': 11, 'dec': 12, 'sun': 0, 'mon': 1, 'tue': 2, 'wed': 3, 'thu': 4, 'fri': 5, 'sat': 6}[?end].orValue(int(end))).isSorted())))))`,message="a schedule must be a word such as @daily, or five cron fields: minute 0-59, hour 0-23, day 1-31, month 1-12 and weekday 0-6",fieldPath=".schedule"
type Budget struct {
	// Nodes is a number or a percentage of the pool's nodes.
	// +kubebuilder:validation:Pattern=`^([0-9]+|([0-9]{1,2}|100)%)$`
	// +kubebuilder:default="10%"
	// +optional
	Nodes string `json:"nodes,omitempty"`
	// Schedule is when the window opens, in cron syntax.
	// +kubebuilder:validation:MaxLength=256
	// +kubebuilder:validation:Pattern=`^@(yearly|annually|monthly|weekly|daily|midnight|hourly)|.+(\s.+){4}$`
	// +optional
	Schedule *string `json:"schedule,omitempty"`
	// Duration is how long the window stays open, in hours and minutes.
	// +kubebuilder:validation:MaxLength=40
	// +kubebuilder:validation:Pattern=`^([0-9]+h|([0-9]+h)?[0-9]+m)(0s)?$`
	// +kubebuilder:validation:XValidation:rule=`double('0' + self.find('[0-9]+h').find('[0-9]+')) * 60.0 + double('0' + self.find('[0-9]+m').find('[0-9]+')) <= 153722867.0`,message="a duration may be at most 2562047h47m"
	// +optional
	Duration *string `json:"duration,omitempty"`
}

const (
	windowMessage         = "a budget needs both schedule and duration, or neither"
	budgetDurationMessage = "a duration may be at most 2562047h47m"
	zoneMessage           = "the time zone is unknown; use a name such as UTC or Europe/Paris"
	scheduleMessage       = "a schedule must be a word such as @daily, or five cron fields: " +
		"minute 0-59, hour 0-23, day 1-31, month 1-12 and weekday 0-6"
)

// maxDurationLength is the schema's bound on durations, which @every shares.
const maxDurationLength = 40

var zonePrefix = regexp.MustCompile(`^(?:CRON_)?TZ=([^ ]*) `)

func (b Budget) validate(path *field.Path) field.ErrorList {
	var errs field.ErrorList
	if (b.Schedule == nil) != (b.Duration == nil) {
		errs = append(errs, field.Invalid(path, field.OmitValueType{}, windowMessage))
	}
	if b.Duration != nil && !isDuration(*b.Duration) {
		errs = append(errs, field.Invalid(path.Child("duration"), *b.Duration, budgetDurationMessage))
	}
	if b.Schedule != nil {
		errs = append(errs, validateSchedule(path.Child("schedule"), *b.Schedule)...)
	}

	return errs
}

func validateSchedule(path *field.Path, schedule string) field.ErrorList {
	zone, times := "UTC", schedule
	if prefix := zonePrefix.FindStringSubmatch(schedule); prefix != nil {
		zone, times = prefix[1], strings.TrimSpace(schedule[len(prefix[0]):])
	}

	if !isCron(times) {
		return field.ErrorList{field.Invalid(path, schedule, scheduleMessage)}
	}
	if _, err := time.LoadLocation(zone); err != nil {
		return field.ErrorList{field.Invalid(path, schedule, zoneMessage)}
	}

	return nil
}

// isCron judges a schedule whose time zone has been taken off.
func isCron(times string) bool {
	// The parser would take a second zone, and panics on one that no space ends.
	if strings.HasPrefix(strings.TrimPrefix(times, "CRON_"), "TZ=") {
		return false
	}

	interval, isInterval := strings.CutPrefix(times, "@every ")
	if isInterval && utf8.RuneCountInString(interval) > maxDurationLength {
		return false
	}

	_, err := cron.ParseStandard(times)
	return err == nil
}
