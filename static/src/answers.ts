export function startAnswers(): void {}
