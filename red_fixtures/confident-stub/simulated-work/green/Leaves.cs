class Leaves
{
    async Task<Finding> Diagnose(byte[] photo)
    {
        await Task.Delay(2000);
        return model.Classify(photo);
    }
}
