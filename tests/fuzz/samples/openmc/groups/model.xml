<model>
<materials><cross_sections>groups.h5</cross_sections>
  <material id="1"><density units="macro" value="1"/><macroscopic name="fuel"/></material>
</materials>
<geometry>
  <surface id="1" type="sphere" coeffs="0 0 0 9" boundary="white"/>
  <surface id="2" type="x-plane" coeffs="1"/>
  <cell id="1" universe="1" material="1" region="-2"/>
  <cell id="2" universe="1" material="void" region="2"/>
  <cell id="3" fill="4" region="-1" rotation="0 1 0 -1 0 0 0 0 1"/>
  <hex_lattice id="4" n_rings="1" orientation="x" pitch="5" center="0 0" outer="1" universes="1"/>
</geometry>
<settings><energy_mode>multi-group</energy_mode><run_mode>eigenvalue</run_mode>
  <particles>10</particles><batches>4</batches><inactive>1</inactive>
  <generations_per_batch>2</generations_per_batch>
  <source><space type="box" parameters="-1 -1 -1 1 1 1"/><energy type="normal" parameters="1e6 1e5"/></source>
</settings>
<tallies><tally id="1" scores="flux"><filter type="energy" bins="0 1 2e7"/></tally></tallies>
</model>
